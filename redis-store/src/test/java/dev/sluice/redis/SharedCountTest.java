package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.nanos;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.OnStoreFailure;
import dev.sluice.RateLimiter;
import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** What only a shared store has to get right, on one server. */
@NeedsRedis
class SharedCountTest {
  private static final Key ALICE = user("alice");

  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  private final String namespace = Stores.freshNamespace();
  private final AtomicLong clock = new AtomicLong(nanos(StoreContract.START));

  private RateLimiter.Builder node(String limit) {
    return RateLimiter.builder()
        .limit(limit)
        .store(REDIS.url(), namespace)
        .storeTimeout(Stores.PATIENT);
  }

  @Test
  void threeNodesAdmitExactlyTheLimitBetweenThem() throws Exception {
    List<RateLimiter> nodes = Stream.generate(() -> node("40/h").build()).limit(3).toList();
    assertThat(StoreContract.passesInParallel(200, i -> nodes.get(i % 3).tryAcquire().allowed()))
        .isEqualTo(40);
    assertThat(REDIS.clients()).isGreaterThanOrEqualTo(3);
    nodes.forEach(RateLimiter::close);
    assertThat(Stores.threads()).isEmpty();
    Await.until("the connections are gone", () -> REDIS.clients() == 0);
  }

  @Test
  void nodesClocksDoNotMatter() {
    try (RateLimiter early = node("2/h").clock(clock::get).build();
        RateLimiter late = node("2/h").clock(() -> clock.get() + 7_200_000_000_000L).build()) {
      assertThat(Stream.of(early, late, late, early).map(node -> node.tryAcquire().allowed()))
          .containsExactly(true, true, false, false);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-200, -10, 0, 10, 59, 200})
  void quotaEndsByTheServersClockWhateverTheNodesSays(int skewSeconds) {
    clock.addAndGet(TimeUnit.SECONDS.toNanos(5));
    LongSupplier skewed = () -> clock.get() + TimeUnit.SECONDS.toNanos(skewSeconds);
    try (Store store =
        Stores.open(Stores.settings(REDIS.url(), namespace, skewed), clock::get, 0)) {
      assertThat(charge(store, limit("1/calendar-minute").build(), ALICE).resetAfter())
          .isEqualTo(Duration.ofSeconds(55));
    }
  }

  @Test
  void countGoesOnWhenTheScriptIsFlushed() {
    try (RateLimiter node = node("5/h").build()) {
      node.tryAcquire();
      REDIS.tell(Jedis::scriptFlush);
      assertThat(node.tryAcquire().remaining()).isEqualTo(3);
    }
  }

  @Test
  void stateThatLivesUnderOneSecondLimitsAndExpires() {
    try (Store store = Stores.open(REDIS.url(), namespace, clock::get)) {
      Policy policy = limit("3/s burst 1").build();
      assertThat(IntStream.range(0, 10).filter(i -> charge(store, policy, ALICE).allowed()))
          .hasSize(1);
    }
    // On a test's clock, the script adds an hour.
    assertThat(REDIS.<Set<String>>ask(jedis -> jedis.keys("*" + namespace + "*}:*:*")))
        .singleElement()
        .satisfies(
            key -> assertThat(REDIS.<Long>ask(jedis -> jedis.pttl(key))).isBetween(1L, 3_600_334L));
  }

  @Test
  void everyKeyExpiresWithItsStateAndHoldsNoClientText() {
    String token = "Bearer " + "secret".repeat(1_000);
    Policy policy = limit("1/min, 1/h burst 1").lockout(Duration.ofMinutes(5)).build();
    try (Store store = Stores.open(REDIS.url(), namespace)) {
      Key key = new Key(Key.Kind.of("header:authorization + ip"), token + " 1", token);
      charge(store, policy, key);
      charge(store, policy, key);
      store.reset(policy, user(token));
    }
    assertThat(REDIS.<Set<String>>ask(jedis -> jedis.keys("*" + namespace + "*}:*:*")))
        .hasSize(4)
        .allSatisfy(key -> {
          assertThat(key + REDIS.ask(jedis -> jedis.get(key))).doesNotContain("secret");
          assertThat(REDIS.<Long>ask(jedis -> jedis.ttl(key))).isBetween(30L, 3_600L);
        });
  }

  @Test
  void stageOfManyRulesIsOneCall() {
    try (Store store = Stores.open(REDIS.url(), namespace)) {
      List<Charge> stage =
          IntStream.range(0, 1_000)
              .mapToObj(i -> new Charge(limit("5/h").named("r" + i).build(), user("u" + i), 1))
              .toList();
      long before = REDIS.calls("evalsha");
      store.charge(stage);
      assertThat(stage).allMatch(Charge::taken);
      // The idle check is a call too.
      assertThat(REDIS.calls("evalsha") - before).isLessThan(10);
    }
  }

  @Test
  void waitingCallersShareCallsAndWrites() throws Exception {
    try (RateLimiter node = node("1000/h").build()) {
      long before = REDIS.calls("set");
      REDIS.tell(jedis -> jedis.clientPause(500));
      assertThat(StoreContract.passesInParallel(50, i -> node.tryAcquire().allowed()))
          .isEqualTo(50);
      assertThat(REDIS.calls("set") - before).isLessThan(40);
      assertThat(node.look().remaining()).isEqualTo(950);
    }
  }

  @Test
  void refusalIsRememberedForOneSecondAtMost() {
    Policy policy = limit("1/h").build();
    try (Store store = Stores.open(REDIS.url(), namespace, clock::get);
        Store other = Stores.open(REDIS.url(), namespace, clock::get)) {
      charge(store, policy, ALICE);
      charge(store, policy, ALICE);
      other.reset(policy, ALICE);
      clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(999));
      assertThat(charge(store, policy, ALICE).allowed()).isFalse();
      clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(1));
      assertThat(charge(store, policy, ALICE).allowed()).isTrue();
    }
  }

  @Test
  void chargeThatIsSettledLaterAlwaysAsksRedis() {
    Policy policy = limit("1/h").build();
    try (Store store = Stores.open(REDIS.url(), namespace, clock::get);
        Store other = Stores.open(REDIS.url(), namespace, clock::get)) {
      Charge first = charge(other, policy, ALICE);
      assertThat(charge(store, policy, ALICE).allowed()).isFalse();
      first.refund();
      Charge attempt = new Charge(policy, ALICE, 1);
      attempt.settleLater();
      store.charge(attempt);
      assertThat(attempt.allowed()).isTrue();
    }
  }

  @Test
  void interruptedCallerIsAnsweredAndStaysInterrupted() {
    try (RateLimiter node = node("5/h").onStoreFailure(OnStoreFailure.DENY).build()) {
      Thread.currentThread().interrupt();
      boolean allowed = node.tryAcquire().allowed();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(allowed).isTrue();
    }
  }
}
