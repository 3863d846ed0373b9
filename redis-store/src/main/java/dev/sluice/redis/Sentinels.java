package dev.sluice.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Asks the Sentinels which server is the master. For one thread.
///
/// Lettuce can do so while it connects. But it always believes the first Sentinel, notices no
/// failover while the old master lives, and starts a thread that outlives the application.
final class Sentinels {
  private final RedisUrl url;
  private final OwnClient own;

  /// The first is the one being asked.
  private final List<RedisUrl.Server> sentinels;

  private @Nullable StatefulRedisSentinelConnection<String, String> connection;
  private RedisUrl.@Nullable Server master;

  Sentinels(RedisUrl url, OwnClient own) {
    this.url = url;
    this.own = own;
    this.sentinels = new ArrayList<>(url.hosts());
  }

  /// The first answer, or else the last that was given: a master works without its Sentinels.
  ///
  /// @param askAnother whether to move on, since one that is cut off keeps its old answer
  RedisUrl.Server master(boolean askAnother) {
    if (askAnother && master != null) {
      moveOn();
    }
    for (int left = sentinels.size() - 1; ; left--) {
      try {
        master = ask();
        return master;
      } catch (RuntimeException e) {
        moveOn();
        if (left == 0 || Thread.currentThread().isInterrupted()) {
          if (master == null) {
            throw e;
          }
          return master;
        }
      }
    }
  }

  RedisURI masterUri() {
    return own.uriOf(requireNonNull(master));
  }

  private RedisUrl.Server ask() {
    if (connection == null) {
      RedisURI uri = own.uriOf(sentinels.getFirst(), url::sentinelLogin, 0);
      connection = ((RedisClient) own.client()).connectSentinel(uri);
    }
    if (connection.sync().getMasterAddrByName(url.master()) instanceof InetSocketAddress address) {
      return new RedisUrl.Server(address.getHostString(), address.getPort());
    }
    throw new Failure("Sentinel knows no master named " + url.master(), false);
  }

  private void moveOn() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
    Collections.rotate(sentinels, -1);
  }
}
