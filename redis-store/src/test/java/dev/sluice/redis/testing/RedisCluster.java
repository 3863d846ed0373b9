package dev.sluice.redis.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** A cluster of three shards, each with a third of the slots. */
public final class RedisCluster implements AutoCloseable {
  private static final int SHARDS = 3;

  private final List<RedisServer> nodes = new ArrayList<>();

  private RedisCluster(int size, int nodeTimeoutMillis) {
    for (int i = 0; i < size; i++) {
      String busPort = Integer.toString(RedisServer.freePort());
      RedisServer node =
          RedisServer.start(
              "cluster-enabled yes",
              "cluster-port " + busPort,
              "cluster-node-timeout " + nodeTimeoutMillis,
              "cluster-replica-validity-factor 0");
      long epoch = i + 1L;
      node.tell(jedis -> jedis.clusterSetConfigEpoch(epoch));
      if (i < SHARDS) {
        int[] range = {firstSlot(i), firstSlot(i + 1) - 1};
        node.tell(jedis -> jedis.clusterAddSlotsRange(range));
      }
      String[] meet = {"MEET", RedisServer.HOST, Integer.toString(node.port()), busPort};
      nodes.forEach(other -> other.tell(j -> j.sendCommand(Protocol.Command.CLUSTER, meet)));
      nodes.add(node);
    }
    for (int i = SHARDS; i < size; i++) {
      replicate(nodes.get(i), nodes.get(i - SHARDS).ask(Jedis::clusterMyId));
    }
    for (RedisServer node : nodes) {
      Await.until("the cluster forms", () -> isReady(node));
    }
  }

  /** Masters only, which wait long before they give each other up. */
  public static RedisCluster start() {
    return new RedisCluster(SHARDS, 15_000);
  }

  /** With a replica for each master, which takes over within a few seconds. */
  public static RedisCluster startWithReplicas() {
    return new RedisCluster(2 * SHARDS, 1_500);
  }

  private static int firstSlot(int shard) {
    return shard * Protocol.CLUSTER_HASHSLOTS / SHARDS;
  }

  private static void replicate(RedisServer replica, String masterId) {
    Await.until("the nodes meet", () -> replica.ask(Jedis::clusterNodes).contains(masterId));
    replica.tell(jedis -> jedis.clusterReplicate(masterId));
  }

  private boolean isReady(RedisServer node) {
    long replicas = node.ask(Jedis::clusterNodes).lines().filter(l -> l.contains("slave")).count();
    return replicas == nodes.size() - SHARDS
        && node.ask(Jedis::clusterInfo).contains("cluster_state:ok")
        && !node.ask(jedis -> jedis.info("replication")).contains("master_link_status:down");
  }

  /** Names only the first node; the store has to find the rest. */
  public String url() {
    return "redis-cluster://" + nodes.get(0).address();
  }

  /** The servers that began as masters. */
  public List<RedisServer> masters() {
    return List.copyOf(nodes.subList(0, SHARDS));
  }

  /** The server that began as master of a slot. */
  public RedisServer masterOf(int slot) {
    return nodes.get((int) IntStream.range(1, SHARDS).filter(i -> slot >= firstSlot(i)).count());
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }
}
