package dev.sluice.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.OnStoreFailure;
import dev.sluice.RateLimiter;
import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisCluster;
import dev.sluice.redis.testing.RedisSentinel;
import dev.sluice.redis.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

@NeedsRedis
class OutageTest {
  @AutoClose private final LogLines log = new LogLines();

  /** Long enough that a busy machine is not taken for an outage. */
  private static RateLimiter.Builder node(String url) {
    return RateLimiter.builder()
        .limit("3/h")
        .store(url, "shop")
        .storeTimeout(Duration.ofSeconds(1))
        .onStoreFailure(OnStoreFailure.DENY);
  }

  @AfterEach
  void noThreadIsLeft() {
    assertThat(Stores.threads()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"killed", "frozen", "full", "demoted"})
  void outageUnderLoadIsLoggedOnceAndEndsWithoutHelp(String fault) {
    try (RedisServer redis = RedisServer.start();
        RedisServer other = RedisServer.start();
        RateLimiter limiter = node(redis.url()).build();
        Traffic traffic = new Traffic(limiter)) {
      switch (fault) {
        case "killed" -> redis.kill();
        case "frozen" -> redis.freeze();
        case "full" -> redis.tell(jedis -> jedis.configSet("maxmemory", "1"));
        default -> redis.tell(jedis -> jedis.replicaof(RedisServer.HOST, other.port()));
      }
      // If each of these waited out the time-out, they would take over eight minutes.
      traffic.awaitCalls(4_000);
      assertThat(limiter.tryAcquire("during").allowed()).isFalse();
      switch (fault) {
        case "killed" -> redis.restart();
        case "frozen" -> redis.thaw();
        case "full" -> redis.tell(jedis -> jedis.configSet("maxmemory", "0"));
        default -> redis.tell(Jedis::replicaofNoOne);
      }
      assertRecovers(limiter);
      assertLoggedDownAndUp();
    }
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, 3", "ALLOW, 5", "DENY, 0"})
  void startsWithoutRedisAndJoinsItLater(OnStoreFailure choice, long passes) {
    try (RedisServer redis = RedisServer.start()) {
      redis.kill();
      try (RateLimiter limiter = node(redis.url()).onStoreFailure(choice).build()) {
        assertThat(passesOfFive(limiter, "alice")).isEqualTo(passes);
        assertThatThrownBy(() -> limiter.reset("alice")).hasMessageContaining("refused");
        redis.restart();
        Await.until(
            "Redis counts",
            () ->
                limiter.tryAcquire(Stores.freshNamespace()).allowed()
                    && !redis.ask(jedis -> jedis.keys("*window*")).isEmpty());
        assertThat(passesOfFive(limiter, "alice")).isEqualTo(3);
        assertLoggedDownAndUp();
      }
    }
  }

  @Test
  void startsAndClosesWhileRedisAcceptsButNeverAnswers() {
    try (RedisServer redis = RedisServer.start()) {
      redis.freeze();
      try (RateLimiter limiter = node(redis.url()).build()) {
        assertThat(passesOfFive(limiter, "alice")).isZero();
      }
      assertThat(log.lines()).singleElement().asString().contains("no answer");
    }
  }

  @Test
  void idleConnectionThatWasCutIsReplacedBeforeAnyRequest() {
    try (RedisServer redis = RedisServer.start();
        RateLimiter limiter = node(redis.url()).build()) {
      redis.restart();
      Await.until("the store reconnects", () -> redis.calls("evalsha") > 19);
      assertThat(passesOfFive(limiter, "alice")).isEqualTo(3);
      assertThat(log.lines()).isEmpty();
    }
  }

  @Test
  void followsSentinelFailoverAndThenOutlivesTheSentinel() {
    try (RedisSentinel redis = RedisSentinel.start();
        RateLimiter limiter = node(redis.url()).build();
        Traffic traffic = new Traffic(limiter)) {
      assertCountSurvives(limiter, redis.master());
      assertLoggedDownAndUp();
      redis.sentinel().kill();
      traffic.awaitCalls(4_000);
      assertThat(passesOfFive(limiter, "without Sentinel")).isEqualTo(3);
    }
  }

  @Test
  void followsClusterFailoverOfTheOnlyNodeInTheUrl() {
    try (RedisCluster redis = RedisCluster.startWithReplicas();
        RateLimiter limiter = node(redis.url()).build();
        Traffic traffic = new Traffic(limiter)) {
      assertCountSurvives(limiter, redis.masters().get(0));
      traffic.awaitCalls(100);
      assertThat(log.lines()).last().asString().startsWith("INFO");
    }
  }

  private static void assertCountSurvives(RateLimiter limiter, RedisServer master) {
    List<String> keys = IntStream.range(0, 20).mapToObj(i -> "before" + i).toList();
    keys.forEach(key -> assertThat(limiter.tryAcquire(key, 2).allowed()).isTrue());
    master.tell(jedis -> {
      jedis.set("{b}marker", "");
      assertThat(jedis.waitReplicas(1, 9_000)).isEqualTo(1);
    });
    master.kill();
    assertRecovers(limiter);
    keys.forEach(key -> assertThat(passesOfFive(limiter, key)).isEqualTo(1));
  }

  /** Twenty keys reach every shard of a cluster. */
  private static void assertRecovers(RateLimiter limiter) {
    Await.until(
        "Redis counts again",
        () -> IntStream.range(0, 20).allMatch(i -> limiter.look("after" + i).allowed()));
    for (int i = 0; i < 20; i++) {
      assertThat(passesOfFive(limiter, "after" + i)).isEqualTo(3);
    }
  }

  private void assertLoggedDownAndUp() {
    Await.until("the recovery is logged", () -> log.lines().size() >= 2);
    assertThat(log.lines()).map(line -> line.split(" ", 2)[0]).containsExactly("WARNING", "INFO");
  }

  private static long passesOfFive(RateLimiter limiter, String key) {
    return IntStream.range(0, 5).filter(i -> limiter.tryAcquire(key).allowed()).count();
  }
}
