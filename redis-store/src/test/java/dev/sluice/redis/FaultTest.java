package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/// Three nodes under load, while Redis is frozen, killed, filled and failed over in a seeded order.
///
/// Redis writes each change to disk, so only a failover to a replica that was cut off loses data,
/// and the test reads how much. A call on the wire when Redis is killed may be counted twice.
@NeedsRedis
@Tag("slow")
class FaultTest {
  private static final int NODES = 3;
  private static final int THREADS_PER_NODE = 2;
  private static final int KEYS = 24;
  private static final int LIMIT = 400;
  private static final List<Policy> POLICIES =
      Stream.of("/calendar-year", "/d").map(per -> Stores.local(limit(LIMIT + per))).toList();

  private final AtomicLongArray admitted = new AtomicLongArray(KEYS);
  private final AtomicLong requests = new AtomicLong();
  private final AtomicLong degraded = new AtomicLong();
  private final long[] lost = new long[KEYS];
  private volatile boolean stopped;
  private RedisServer master;
  private RedisServer replica;

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void overshootIsBoundedAndRedisEndsUpWithWhatWasAdmitted(long seed) {
    Random random = new Random(seed);
    List<String> faults =
        new ArrayList<>(List.of("freeze", "freeze", "kill", "fill", "fail over", "split"));
    Collections.shuffle(faults, random);
    try (RedisServer first = RedisServer.start("appendonly yes");
        RedisServer second = RedisServer.start("appendonly yes");
        RedisServer sentinel = RedisServer.startSentinelOf(first)) {
      master = first;
      replica = second;
      replica.tell(jedis -> jedis.replicaof(RedisServer.HOST, master.port()));
      String url = "redis-sentinel://" + sentinel.address() + "/counts";
      List<Store> nodes =
          Stream.generate(() -> Stores.node(url, Duration.ofMillis(200))).limit(NODES).toList();
      List<CompletableFuture<Void>> callers =
          IntStream.range(0, NODES * THREADS_PER_NODE)
              .mapToObj(i -> start(nodes.get(i % NODES), new Random(random.nextLong())))
              .toList();
      try {
        for (String fault : faults) {
          awaitMore(requests, 200 + random.nextInt(600));
          inflict(fault, 200 + random.nextInt(1_500), sentinel);
          nodes.forEach(Stores::awaitRecovery);
        }
      } finally {
        stopped = true;
        callers.forEach(CompletableFuture::join);
        nodes.forEach(Store::close);
      }
      assertCounts();
    }
  }

  private CompletableFuture<Void> start(Store node, Random random) {
    return CompletableFuture.runAsync(
        () -> {
          while (!stopped) {
            // Low keys are asked for most, so that some run out early and some never do.
            int key = (int) (KEYS * Math.pow(random.nextDouble(), 3));
            Charge charge = charge(node, POLICIES.get(key % 2), user("k" + key));
            admitted.addAndGet(key, charge.allowed() ? 1 : 0);
            degraded.addAndGet(charge.degraded() ? 1 : 0);
            requests.incrementAndGet();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(4));
          }
        },
        work -> new Thread(work).start());
  }

  private void inflict(String fault, int length, RedisServer sentinel) {
    switch (fault) {
      case "freeze" -> during(master::freeze, length, master::thaw);
      case "fill" -> during(() -> maxMemory("1"), length, () -> maxMemory("0"));
      case "kill" -> during(master::kill, length, master::restart);
      case "split" -> failOverToStaleReplica(length, sentinel);
      default -> failOver(sentinel);
    }
  }

  private void during(Runnable begin, int length, Runnable end) {
    begin.run();
    awaitMore(degraded, length);
    end.run();
  }

  private void maxMemory(String bytes) {
    master.tell(jedis -> jedis.configSet("maxmemory", bytes));
  }

  /// The two servers trade places, and for a while the Sentinel still names the old master.
  private void failOver(RedisServer sentinel) {
    awaitReplica();
    master.tell(Jedis::failover);
    tradePlaces();
    Await.until("it takes over", () -> master.ask(Jedis::role).getFirst().equals("master"));
    awaitMore(degraded, 200);
    announceMaster(sentinel);
  }

  private void failOverToStaleReplica(int length, RedisServer sentinel) {
    awaitReplica();
    replica.tell(Jedis::replicaofNoOne);
    awaitMore(requests, length / 4);
    maxMemory("1");
    long[] had = counts(master);
    long[] kept = counts(replica);
    Arrays.setAll(lost, key -> had[key] - kept[key]);
    tradePlaces();
    announceMaster(sentinel);
    replica.tell(jedis -> {
      jedis.replicaof(RedisServer.HOST, master.port());
      jedis.configSet("maxmemory", "0");
    });
  }

  private void awaitReplica() {
    Await.until(
        "the replica is in step",
        () -> replica.ask(jedis -> jedis.info("replication")).contains("master_link_status:up"));
    // The link is up before the first writes come. An empty replica is another fault than a stale
    // one: the nodes would restore what it lacks.
    Await.until("it has data", () -> !replica.ask(jedis -> jedis.keys("*:marker")).isEmpty());
  }

  private void tradePlaces() {
    RedisServer former = master;
    master = replica;
    replica = former;
  }

  private void announceMaster(RedisServer sentinel) {
    sentinel.tell(jedis -> {
      jedis.sentinelRemove("counts");
      jedis.sentinelMonitor("counts", RedisServer.HOST, master.port(), 9);
    });
  }

  private static void awaitMore(AtomicLong count, int more) {
    long target = count.get() + more;
    Await.until(more + " more requests are answered", () -> count.get() >= target);
  }

  private static long[] counts(RedisServer redis) {
    try (Store reader = Stores.open(redis.url(), "shop")) {
      return IntStream.range(0, KEYS)
          .mapToLong(key -> reader.usage(POLICIES.get(key % 2), user("k" + key)).getFirst().used())
          .toArray();
    }
  }

  private void assertCounts() {
    long[] counted = counts(master);
    long twice = 0;
    for (int key = 0; key < KEYS; key++) {
      assertThat(admitted.get(key)).as("key %d", key).isBetween(1L, NODES * LIMIT + lost[key]);
      assertThat(counted[key])
          .as("key %d", key)
          .isGreaterThanOrEqualTo(admitted.get(key) - lost[key]);
      twice += counted[key] - (admitted.get(key) - lost[key]);
    }
    System.out.printf(
        "admitted %s; %s degraded, %d lost, %d twice%n",
        admitted, degraded, Arrays.stream(lost).sum(), twice);
    assertThat(admitted.get(0)).as("the busiest key").isGreaterThanOrEqualTo(LIMIT);
    assertThat(twice).as("on the wire at the kill").isLessThanOrEqualTo(NODES * THREADS_PER_NODE);
  }
}
