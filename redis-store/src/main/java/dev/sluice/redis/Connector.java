package dev.sluice.redis;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisException;

/** Opens connections. No time-out bounds a name look-up, so only a {@link Worker} does this. */
final class Connector {
  /** Enough for a TLS handshake, which no request waits out. */
  private static final int SET_UP_MILLIS = 1_000;

  private final JedisClientConfig config;

  Connector(RedisUrl url, RedisUrl.Login login, int database, Duration timeout) {
    config =
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .timeoutMillis(Math.max(SET_UP_MILLIS, millis(timeout.toNanos())))
            .user(login.user())
            .password(login.password())
            .database(database)
            .sslOptions(Tls.options(url))
            .build();
  }

  Connection open(HostAndPort address) {
    return new Connection(address, config);
  }

  /** Closes a connection without flushing it, and so without waiting or failing. */
  static void discard(@Nullable Connection connection) {
    if (connection == null) {
      return;
    }
    try {
      try {
        // Closing a TLS socket may wait as long as a read would, for the other side's goodbye.
        connection.setSoTimeout(1);
      } finally {
        connection.forceDisconnect();
      }
    } catch (IOException | JedisException e) {
      // It is of no more use either way.
    }
  }

  /** A socket's time-out, for which 0 would mean none. */
  static int millis(long nanos) {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanos)));
  }
}
