package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisCluster;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

@NeedsRedis
class ClusterTest {
  @AutoClose private static final RedisCluster CLUSTER = RedisCluster.start();

  private static int slotOf(String name) {
    return JedisClusterCRC16.getSlot(KeyNames.hash(name));
  }

  @Test
  void countersSpreadOverTheShardsAndCloseLeavesNone() {
    try (Store store = Stores.open(CLUSTER.url(), "spread")) {
      IntStream.range(0, 60).forEach(i -> charge(store, limit("1/h").build(), user("u" + i)));
    }
    for (RedisServer master : CLUSTER.masters()) {
      assertThat(master.<Set<String>>ask(jedis -> jedis.keys("*:spread:*window*")))
          .hasSizeBetween(10, 30);
      Await.until("the connections are gone", () -> master.clients() == 0);
    }
    assertThat(Stores.threads()).isEmpty();
  }

  @Test
  @Tag("slow")
  void closingWhileLettuceIsStillConnectingLeavesNoConnection() throws InterruptedException {
    for (int round = 0; round < 8; round++) {
      OwnClient own =
          new OwnClient(RedisUrl.parse(CLUSTER.url()), () -> RedisLogin.NONE, Stores.PATIENT);
      var cluster = (RedisClusterClient) own.client();
      cluster.getPartitions();
      AtomicBoolean closed = new AtomicBoolean();
      Thread refresher = Thread.ofPlatform().start(() -> refreshUntil(closed, cluster));
      cluster.refreshPartitions();
      own.close();
      closed.set(true);
      refresher.join();
    }
    for (RedisServer master : CLUSTER.masters()) {
      Await.until("the connections are gone", () -> master.clients() == 0);
    }
  }

  private static void refreshUntil(AtomicBoolean closed, RedisClusterClient cluster) {
    try {
      for (int i = 0; i < 100 && !closed.get(); i++) {
        var _ = cluster.refreshPartitionsAsync();
      }
    } catch (IllegalStateException | RejectedExecutionException _) {
      // The client has shut down.
    }
  }

  @Test
  void countFollowsItsSlotToAnotherShard() {
    Policy policy = limit("9/h").build();
    int slot = slotOf("mover");
    RedisServer from = CLUSTER.masterOf(slot);
    RedisServer to = CLUSTER.masterOf((slot + 8_192) % 16_384);
    String toId = to.ask(Jedis::clusterMyId);
    try (Store store = Stores.open(CLUSTER.url(), "moving")) {
      charge(store, policy, user("mover"));
      to.tell(jedis -> jedis.clusterSetSlotImporting(slot, from.ask(Jedis::clusterMyId)));
      from.tell(jedis -> {
        jedis.clusterSetSlotMigrating(slot, toId);
        String[] keys = jedis.clusterGetKeysInSlot(slot, 100).toArray(String[]::new);
        jedis.migrate(RedisServer.HOST, to.port(), 9_000, new MigrateParams(), keys);
      });
      assertThat(charge(store, policy, user("mover")).remaining()).isEqualTo(7);
      Stream.of(to, from).forEach(node -> node.tell(j -> j.clusterSetSlotNode(slot, toId)));
      assertThat(charge(store, policy, user("mover")).remaining()).isEqualTo(6);
    }
  }

  @Test
  void ruleWithTwoLimitsWaitsOutAHalfMovedSlot() {
    Policy policy = limit("9/h, 20/d").build();
    int slot = slotOf("half");
    RedisServer from = CLUSTER.masterOf(slot);
    RedisServer to = CLUSTER.masterOf((slot + 8_192) % 16_384);
    String toId = to.ask(Jedis::clusterMyId);
    Runnable moveOneKey =
        () ->
            from.tell(jedis -> {
              String key = jedis.clusterGetKeysInSlot(slot, 1).getFirst();
              jedis.migrate(RedisServer.HOST, to.port(), 9_000, new MigrateParams(), key);
            });
    try (Store store = Stores.open(CLUSTER.url(), "moving")) {
      charge(store, policy, user("half"));
      to.tell(jedis -> jedis.clusterSetSlotImporting(slot, from.ask(Jedis::clusterMyId)));
      from.tell(jedis -> jedis.clusterSetSlotMigrating(slot, toId));
      moveOneKey.run();
      var waiting = CompletableFuture.supplyAsync(() -> charge(store, policy, user("half")));
      Await.until(
          "Redis says to try again",
          () -> from.ask(jedis -> jedis.info("errorstats")).contains("TRYAGAIN"));
      moveOneKey.run();
      assertThat(waiting.join().remaining()).isEqualTo(7);
      Stream.of(to, from).forEach(node -> node.tell(j -> j.clusterSetSlotNode(slot, toId)));
    }
  }

  @Test
  void onlyTheRuleWhoseShardIsDownFallsBack() {
    RedisServer failing = CLUSTER.masterOf(slotOf(""));
    Key healthy = keyOutside(failing);
    Policy quota = Stores.local(limit("3/calendar-month").named("quota"));
    Policy global = Stores.local(limit("1/h").named("global"));
    Function<Store, List<Charge>> request =
        node -> {
          var stage =
              List.of(
                  new Charge(global, new Key(Key.GLOBAL, ""), 1), new Charge(quota, healthy, 1));
          node.charge(stage);
          return stage;
        };
    try (Store first = Stores.node(CLUSTER.url(), Duration.ofMillis(500));
        Store second = Stores.node(CLUSTER.url(), Duration.ofMillis(500))) {
      failing.freeze();
      assertThat(request.apply(first))
          .allMatch(Charge::taken)
          .extracting(Charge::degraded)
          .containsExactly(true, false);
      assertThat(request.apply(first)).as("refused locally").noneMatch(Charge::taken);
      assertThat(charge(first, quota, healthy).remaining()).as("given back").isEqualTo(1);
      charge(first, quota, healthy);
      assertThat(request.apply(second))
          .noneMatch(Charge::taken)
          .extracting(Charge::allowed)
          .containsExactly(true, false);
    } finally {
      failing.thaw();
    }
  }

  private static Key keyOutside(RedisServer master) {
    return user(
        Stream.iterate("u", name -> name + "u")
            .filter(name -> CLUSTER.masterOf(slotOf(name)) != master)
            .findFirst()
            .orElseThrow());
  }

  @Test
  void shardThatFailsHidesNoRefusalAndLeavesNoCharge() {
    RedisServer failing = CLUSTER.masterOf(slotOf(""));
    Key healthy = keyOutside(failing);
    Policy each = limit("1/h").named("each").build();
    Policy global = limit("9/h").named("global").build();
    Supplier<List<Charge>> stage =
        () -> List.of(new Charge(each, healthy, 1), new Charge(global, new Key(Key.GLOBAL, ""), 1));
    try (Store store = Stores.open(CLUSTER.url(), "partial")) {
      failing.tell(jedis -> jedis.configSet("maxmemory", "1"));
      assertThatThrownBy(() -> store.charge(stage.get())).hasMessageContaining("OOM");
      assertThat(charge(store, each, healthy).allowed()).isTrue();
      List<Charge> refused = stage.get();
      store.charge(refused);
      assertThat(refused.get(0).allowed()).isFalse();
    } finally {
      failing.tell(jedis -> jedis.configSet("maxmemory", "0"));
    }
  }
}
