package dev.sluice.redis;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Opens connections through a Lettuce client: Sluice's own, or the application's. Any of its
/// methods may wait, so only a [Worker] calls them.
@SuppressWarnings("FutureReturnValueIgnored") // Callbacks, whose results say nothing.
final class Connector implements AutoCloseable {
  /// Enough for a TLS handshake in a JVM that is still cold. No request waits it out.
  private static final Duration SET_UP = Duration.ofSeconds(2);

  private final Duration timeout;
  private final AbstractRedisClient client;
  private final EventLoopGroup ioThreads;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final @Nullable OwnClient own;
  private final @Nullable Sentinels sentinels;
  private final @Nullable Supplier<RedisLogin> credentials;
  private volatile RedisLogin login;
  private volatile long loginTime;

  Connector(RedisUrl url, @Nullable Supplier<RedisLogin> credentials, Duration timeout) {
    this.timeout = timeout;
    this.credentials = credentials;
    this.login = url.login();
    OwnClient made = Worker.aside(() -> new OwnClient(url, () -> login, setUpTimeout()));
    this.own = made;
    this.client = made.client();
    this.sentinels = url.mode() == RedisUrl.Mode.SENTINEL ? new Sentinels(url, made) : null;
    this.ioThreads = ioThreadsOf(client);
  }

  Connector(AbstractRedisClient client, Duration timeout) {
    this.timeout = timeout;
    this.credentials = null;
    this.login = RedisLogin.NONE;
    this.own = null;
    this.client = client;
    this.sentinels = null;
    this.ioThreads = ioThreadsOf(client);
  }

  private static EventLoopGroup ioThreadsOf(AbstractRedisClient client) {
    return Worker.aside(() ->
        client.getResources().eventLoopGroupProvider().allocate(Transports.eventLoopGroupClass()));
  }

  Duration timeout() {
    return timeout;
  }

  Duration setUpTimeout() {
    return timeout.compareTo(SET_UP) > 0 ? timeout : SET_UP;
  }

  boolean isCluster() {
    return client instanceof RedisClusterClient;
  }

  /// A value that changes when the credentials do, or the master that the Sentinels name.
  ///
  /// @param afresh whether to doubt what is known, because a new connection is needed
  Object destination(boolean afresh) {
    if (credentials != null && (afresh || System.nanoTime() - loginTime > MINUTES.toNanos(1))) {
      loginTime = System.nanoTime();
      try {
        login = credentials.get();
      } catch (RuntimeException e) {
        // Its message might hold a secret.
        throw new Failure("the credentials hook threw " + e.getClass().getName(), false);
      }
    }
    return sentinels == null ? login : List.of(login, sentinels.master(afresh));
  }

  /// Connects to the latest [#destination], or in a cluster to the master of a slot.
  Connection connect(int slot) {
    // An interrupt leaves Lettuce's connection half made, and only Sluice's own client is shut
    // down.
    return own != null ? open(slot) : Worker.orDiscard(() -> open(slot), Connection::close);
  }

  private Connection open(int slot) {
    Connection connection =
        client instanceof RedisClusterClient cluster
            ? connect(cluster, slot)
            : connect((RedisClient) client);
    open.add(connection);
    connection.closed().thenRun(() -> open.remove(connection));
    return connection;
  }

  private Connection connect(RedisClient plain) {
    var lettuce =
        sentinels == null
            ? plain.connect(ByteArrayCodec.INSTANCE)
            : plain.connect(ByteArrayCodec.INSTANCE, sentinels.masterUri());
    return new Connection(lettuce, lettuce, ioThreads.next(), timeout);
  }

  private Connection connect(RedisClusterClient cluster, int slot) {
    var lettuce = cluster.connect(ByteArrayCodec.INSTANCE);
    try {
      RedisClusterNode node = lettuce.getPartitions().getMasterBySlot(slot);
      if (node == null) {
        throw new Failure("no master has slot " + slot, false);
      }
      var master = lettuce.getConnection(node.getUri().getHost(), node.getUri().getPort());
      return new Connection(lettuce, master, ioThreads.next(), timeout);
    } catch (RuntimeException e) {
      lettuce.closeAsync();
      throw e;
    }
  }

  /// The slots of each of a cluster's masters, as Lettuce knows them or has just asked.
  List<List<Integer>> slotsOfEachMaster(boolean afresh) {
    RedisClusterClient cluster = (RedisClusterClient) client;
    if (afresh) {
      cluster.refreshPartitions();
    }
    return cluster.getPartitions().stream()
        .filter(node -> node.getRole().isUpstream())
        .map(RedisClusterNode::getSlots)
        .filter(slots -> !slots.isEmpty())
        .toList();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      Worker.aside(() -> {
        for (Connection connection : open) {
          connection.close();
          connection.closed().join();
        }
        client.getResources().eventLoopGroupProvider().release(ioThreads, 0, 2, SECONDS);
        if (own != null) {
          own.close();
        }
        return true;
      });
    }
  }
}
