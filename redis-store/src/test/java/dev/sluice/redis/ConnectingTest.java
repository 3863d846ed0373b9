package dev.sluice.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.OnStoreFailure;
import dev.sluice.RateLimiter;
import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.StoreProvider;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.resource.ClientResources;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/// The ways to reach Redis, and the kinds of service at the other end.
@NeedsRedis
class ConnectingTest {
  @AutoClose private final LogLines log = new LogLines();

  private static RateLimiter node(StoreProvider provider) {
    return RateLimiter.builder()
        .limit("5/h")
        .store(provider, "shop")
        .storeTimeout(Stores.PATIENT)
        .onStoreFailure(OnStoreFailure.DENY)
        .build();
  }

  private static RateLimiter node(String url) {
    return node(RedisStoreProvider.forUrl(url));
  }

  @Test
  void unixSocketNeedsNoNativeLibrary(@TempDir Path folder) {
    Path socket = folder.resolve("r.sock");
    try (RedisServer redis = RedisServer.start("unixsocket " + socket, "user app on >pw ~* +@all");
        RateLimiter node = node("redis-socket://app:pw@" + socket + "?database=3")) {
      assertThat(node.tryAcquire().remaining()).isEqualTo(4);
      assertThat(redis.<String>ask(Jedis::clientList)).containsPattern("flags=U db=3.* user=app");
    }
  }

  @Test
  void credentialsAreAskedForAgainWhenRedisEndsTheSession() {
    var token = new AtomicReference<>("first");
    try (RedisServer redis = RedisServer.start("user app on >first ~* +@all");
        RateLimiter node =
            node(
                RedisStoreProvider.forUrl(redis.url(), () -> new RedisLogin("app", token.get())))) {
      assertThat(node.tryAcquire().remaining()).isEqualTo(4);
      token.set("second");
      redis.tell(jedis -> {
        jedis.aclDelUser("app");
        jedis.aclSetUser("app", "on", ">second", "~*", "+@all");
      });
      Await.until("the node logs in again", () -> node.look().allowed());
      assertThat(node.tryAcquire().remaining()).isEqualTo(3);
      assertThat(redis.<String>ask(Jedis::clientList)).contains("user=app");
    }
  }

  @Test
  void applicationsClientIsLeftOpenAndNeverChargesTwice() {
    try (RedisServer redis = RedisServer.start();
        Relay network = new Relay(redis);
        RedisClient client = RedisClient.create(network.url());
        RateLimiter other = node(redis.url())) {
      try (RateLimiter node = node(RedisStoreProvider.forClient(client))) {
        assertThat(node.tryAcquire().remaining()).isEqualTo(4);
        network.loseRepliesAfter("window");
        var lost = CompletableFuture.supplyAsync(node::tryAcquire);
        Await.until("Redis runs the charge", () -> other.look().remaining() == 3);
        network.cut();
        network.mend();
        assertThat(lost.join().allowed()).isFalse();
        Await.until("the node is back", () -> node.look().allowed());
        assertThat(node.look().remaining()).isEqualTo(3);
      }
      Await.until("the node's connections are gone", () -> redis.clients() == 1);
      assertThat(client.connect().sync().ping()).isEqualTo("PONG");
    }
  }

  @Test
  void closingInTheMiddleOfAHandshakeLeavesNoConnectionInTheApplicationsClient() {
    try (RedisServer redis = RedisServer.start();
        Relay network = new Relay(redis);
        RedisClient client = RedisClient.create(network.url())) {
      client.setOptions(ClientOptions.builder().autoReconnect(false).build());
      try (RateLimiter node = node(RedisStoreProvider.forClient(client))) {
        assertThat(node.tryAcquire().degraded()).isFalse();
        redis.freeze();
        network.cut();
        network.mend();
        Await.until("the node connects again", () -> network.connections() == 1);
      }
      redis.thaw();
      Await.until("that connection is gone", () -> network.connections() == 0);
    }
  }

  @Test
  void applicationMayShutItsClientDownFirst() {
    try (RedisServer redis = RedisServer.start()) {
      ClientResources resources = ClientResources.create();
      RedisClient client = RedisClient.create(resources, redis.url());
      try (RateLimiter node = node(RedisStoreProvider.forClient(client))) {
        assertThat(node.tryAcquire().degraded()).isFalse();
        client.shutdown();
        resources.shutdown().syncUninterruptibly();
        assertThat(node.tryAcquire().degraded()).isTrue();
      }
      assertThat(Stores.threads()).isEmpty();
    }
  }

  @Test
  void applicationsClusterClientCounts() {
    try (RedisServer redis = RedisServer.startClusterOfOne();
        RedisClusterClient client = RedisClusterClient.create(redis.url());
        RateLimiter node = node(RedisStoreProvider.forClient(client))) {
      assertThat(node.tryAcquire().remaining()).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"+@all", "+@all -info"})
  void oneAddressInFrontOfShardsGetsNoCallAcrossSlots(String rights) throws Exception {
    try (RedisServer redis = RedisServer.startClusterOfOne("user default on nopass ~* " + rights);
        RateLimiter node = node(redis.url())) {
      assertThat(StoreContract.passesInParallel(400, i -> node.tryAcquire("k" + i % 50).allowed()))
          .isEqualTo(250);
      assertThat(log.lines()).isEmpty();
      if (!rights.contains("-info")) {
        assertThat(redis.<String>ask(jedis -> jedis.info("errorstats")))
            .doesNotContain("CROSSSLOT");
      }
    }
  }

  @Test
  void evictionPolicyIsToldOfAtStartUp() {
    try (RedisServer redis = RedisServer.start("maxmemory 64mb", "maxmemory-policy volatile-lru");
        RateLimiter node = node(redis.url())) {
      assertThat(log.lines()).singleElement().asString().contains("volatile-lru", "noeviction");
      assertThat(node.tryAcquire().allowed()).isTrue();
    }
  }

  @Test
  void sentinelThatNamesAReplicaIsNotTheLastWord() {
    try (RedisServer master = RedisServer.start();
        RedisServer demoted = RedisServer.start();
        RedisServer stale = RedisServer.startSentinelOf(demoted);
        RedisServer current = RedisServer.startSentinelOf(master);
        RateLimiter node =
            node("redis-sentinel://" + stale.address() + "," + current.address() + "/counts")) {
      demoted.tell(jedis -> jedis.replicaof(RedisServer.HOST, master.port()));
      Await.until("the master counts", () -> node.tryAcquire().allowed());
      assertThat(master.<Object>ask(jedis -> jedis.keys("*window*").size())).isEqualTo(1);
    }
  }
}
