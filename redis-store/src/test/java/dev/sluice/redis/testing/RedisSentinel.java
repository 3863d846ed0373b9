package dev.sluice.redis.testing;

import java.util.List;

/** A master, its replica, and a Sentinel with a password that fails over after a second. */
public final class RedisSentinel implements AutoCloseable {
  private static final String NAME = "counts";
  private static final String PASSWORD = "watchword";

  private final RedisServer master = RedisServer.start();
  private final RedisServer replica =
      RedisServer.start("replicaof " + RedisServer.HOST + " " + master.port());
  private final RedisServer sentinel;

  private RedisSentinel() {
    // A Sentinel learns of replicas when it starts, and then only every ten seconds.
    Await.until(
        "the replica is in step",
        () -> replica.ask(jedis -> jedis.info("replication")).contains("master_link_status:up"));
    sentinel =
        RedisServer.startSentinel(
            "requirepass " + PASSWORD,
            "sentinel monitor " + NAME + " " + RedisServer.HOST + " " + master.port() + " 1",
            "sentinel down-after-milliseconds " + NAME + " 1000",
            "sentinel failover-timeout " + NAME + " 3000");
    Await.until("the Sentinel knows the replica", this::knowsReplica);
  }

  public static RedisSentinel start() {
    return new RedisSentinel();
  }

  private boolean knowsReplica() {
    return sentinel.ask(jedis -> {
      jedis.auth(PASSWORD);
      return jedis.sentinelReplicas(NAME).stream()
          .anyMatch(known -> "ok".equals(known.get("master-link-status")));
    });
  }

  public String url() {
    return "redis-sentinel://" + sentinel.address() + "/" + NAME + "?sentinel-password=" + PASSWORD;
  }

  /** The server that began as master. */
  public RedisServer master() {
    return master;
  }

  public RedisServer replica() {
    return replica;
  }

  public RedisServer sentinel() {
    return sentinel;
  }

  @Override
  public void close() {
    List.of(sentinel, replica, master).forEach(RedisServer::close);
  }
}
