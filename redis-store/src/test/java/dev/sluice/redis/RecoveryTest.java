package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static dev.sluice.redis.Stores.local;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.OnStoreFailure;
import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What a node knows during an outage, and what Redis knows after it.
@NeedsRedis
class RecoveryTest {
  private static final Duration TIMEOUT = Duration.ofMillis(250);
  private static final Key ALICE = user("alice");
  private static final Policy QUOTA = local(limit("100/calendar-month").named("quota"));
  private static final Policy LOGIN =
      local(limit("5/15m").lockout(Duration.ofMinutes(30)).named("login"));

  private final RedisServer redis = RedisServer.start();
  private final Relay network = new Relay(redis);
  private final Store node = Stores.node(network.url(), TIMEOUT);

  @AfterEach
  void closeInOrder() {
    node.close();
    network.close();
    redis.close();
  }

  private static long passes(Store store, Policy policy, int requests) {
    return IntStream.range(0, requests).filter(_ -> charge(store, policy, ALICE).allowed()).count();
  }

  private static Charge login(Store store) {
    Charge attempt = new Charge(LOGIN, ALICE, 1);
    attempt.settleLater();
    store.charge(attempt);
    return attempt;
  }

  /// What a node that has only just started finds in Redis.
  private Charge inRedis(Policy policy) {
    try (Store fresh = Stores.open(redis.url(), "shop")) {
      Charge look = Charge.forUsage(policy, ALICE);
      fresh.look(look);
      return look;
    }
  }

  private long usedInRedis(Policy policy) {
    return inRedis(policy).usage().getFirst().used();
  }

  private void begin(String outage) {
    switch (outage) {
      case "frozen" -> redis.freeze();
      case "restarted" -> redis.kill();
      case "full" -> redis.tell(jedis -> jedis.configSet("maxmemory", "1"));
      default -> network.cut();
    }
  }

  private void end(String outage) {
    switch (outage) {
      case "frozen" -> redis.thaw();
      case "restarted" -> redis.restart();
      case "full" -> redis.tell(jedis -> jedis.configSet("maxmemory", "0"));
      default -> network.mend();
    }
    Stores.awaitRecovery(node);
  }

  @ParameterizedTest
  @ValueSource(strings = {"frozen", "restarted"})
  void usedUpQuotaAndLockoutHoldThroughAnOutageAndAfterIt(String outage) {
    assertThat(passes(node, QUOTA, 100)).isEqualTo(100);
    IntStream.range(0, 5).forEach(_ -> login(node).keep());
    begin(outage);
    assertThat(passes(node, QUOTA, 5)).isZero();
    assertThat(login(node).degraded()).isTrue();
    assertThat(login(node).retryAfter().toMinutes()).isEqualTo(29);
    end(outage);
    assertThat(passes(node, QUOTA, 5)).isZero();
    assertThat(login(node).retryAfter().toMinutes()).isEqualTo(29);
    assertThat(usedInRedis(QUOTA)).isEqualTo(100);
    assertThat(inRedis(LOGIN).retryAfter().toMinutes()).isEqualTo(29);
  }

  @ParameterizedTest
  @ValueSource(strings = {"frozen", "restarted", "full", "cut"})
  void nodeGoesOnFromHalfAndRedisGetsTheRest(String outage) {
    List<Policy> policies =
        List.of(
            QUOTA, local(limit("100/h").named("w")), local(limit("100/d burst 100").named("b")));
    policies.forEach(policy -> assertThat(passes(node, policy, 50)).isEqualTo(50));
    begin(outage);
    policies.forEach(policy -> assertThat(passes(node, policy, 200)).isEqualTo(50));
    end(outage);
    for (Policy policy : policies) {
      Await.until("the debt is paid unasked", () -> usedInRedis(policy) == 100);
      assertThat(passes(node, policy, 1)).isZero();
      assertThat(usedInRedis(policy)).isEqualTo(100);
    }
  }

  @Test
  void resetOnAnotherNodeOutlastsAnOutageThatLostNothing() {
    passes(node, QUOTA, 100);
    try (Store other = Stores.open(redis.url(), "shop")) {
      other.reset(QUOTA, ALICE);
    }
    begin("cut");
    assertThat(passes(node, QUOTA, 1)).isZero();
    end("cut");
    assertThat(charge(node, QUOTA, ALICE).remaining()).isEqualTo(99);
  }

  @Test
  void whatNodesOvershootTogetherIsNotCarriedIntoTheNextPeriod() {
    Policy window = local(limit("10/h"));
    try (Store other = Stores.node(network.url(), TIMEOUT)) {
      begin("cut");
      for (Store each : List.of(node, other)) {
        assertThat(passes(each, QUOTA, 101) + passes(each, window, 11)).isEqualTo(110);
      }
      end("cut");
      Await.until("both have paid", () -> usedInRedis(QUOTA) + usedInRedis(window) == 220);
    }
    assertThat(inRedis(window).resetAfter()).isLessThanOrEqualTo(Duration.ofHours(1));
    assertThat(inRedis(QUOTA).resetAfter())
        .isLessThanOrEqualTo(charge(node, QUOTA, user("bob")).resetAfter().plusMinutes(1));
  }

  @Test
  void goodLoginsDuringStallsCostNothing() {
    for (int i = 0; i < 5; i++) {
      begin("frozen");
      Charge attempt = login(node);
      assertThat(attempt.allowed() && attempt.degraded()).isTrue();
      end("frozen");
      if (i % 2 == 0) {
        Await.until("the charge is paid", () -> usedInRedis(LOGIN) == 1);
      }
      attempt.refund();
    }
    assertThat(login(node).remaining()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"frozen", "full", "cut"})
  void refundsThatFallInAnOutageAreMade(String outage) {
    List<Charge> attempts = IntStream.range(0, 5).mapToObj(_ -> login(node)).toList();
    begin(outage);
    if (outage.equals("cut")) {
      Await.until("the node notices", () -> charge(node, QUOTA, ALICE).degraded());
    }
    attempts.forEach(Charge::refund);
    end(outage);
    assertThat(login(node).remaining()).isEqualTo(4);
  }

  @Test
  void chargeThatRedisRunsLateIsGivenBack() {
    Policy strict = new Policy("strict", QUOTA.limits(), 0, false, OnStoreFailure.DENY);
    charge(node, strict, ALICE);
    begin("frozen");
    assertThat(charge(node, strict, ALICE).unavailable()).isTrue();
    end("frozen");
    assertThat(charge(node, strict, ALICE).remaining()).isEqualTo(98);
  }

  @Test
  void lockoutEarnedDuringAnOutageRunsOnEverywhere() {
    begin("frozen");
    IntStream.range(0, 5).forEach(_ -> login(node).keep());
    end("frozen");
    Await.until("Redis has it", () -> inRedis(LOGIN).retryAfter().toMinutes() == 29);
    assertThat(usedInRedis(LOGIN)).isEqualTo(5);
  }

  @Test
  void paymentWhoseReplyIsLostIsNotAppliedTwice() {
    begin("cut");
    assertThat(passes(node, QUOTA, 7)).isEqualTo(7);
    network.loseRepliesAfter(":paid:");
    network.mend();
    Await.until("Redis has the payment", () -> usedInRedis(QUOTA) > 0);
    network.cut();
    end("cut");
    assertThat(charge(node, QUOTA, ALICE).remaining()).isEqualTo(92);
  }

  /// These two are part of the stored format, but hold random texts, so a fixture cannot pin them.
  @Test
  void markerAndReceiptHaveTheirStoredForm() {
    begin("cut");
    passes(node, QUOTA, 7);
    end("cut");
    Await.until("Redis has the payment", () -> usedInRedis(QUOTA) > 0);
    redis.tell(jedis -> {
      String marker = jedis.keys("*:marker").iterator().next();
      assertThat(marker).matches("sluice:1:[^:]+:\\{\\d+}:marker");
      assertThat(jedis.get(marker)).matches("[0-9a-f-]{36}");
      String receipt = jedis.keys("*:paid:*").iterator().next();
      assertThat(receipt)
          .matches("sluice:1:[^:]+:\\{[0-9a-f]{32}}:quota:user:calendar-month:paid:[0-9a-f-]{36}");
      assertThat(jedis.strlen(receipt)).isEqualTo(4 * Double.BYTES);
      assertThat(jedis.ttl(receipt)).isBetween(500L, 601L);
    });
  }

  @Test
  void fullRedisStillRefusesForANodeThatNeverSawTheClient() {
    passes(node, QUOTA, 100);
    IntStream.range(0, 5).forEach(_ -> login(node).keep());
    Policy half = local(limit("10/h"));
    passes(node, half, 5);
    begin("full");
    try (Store fresh = Stores.node(redis.url(), TIMEOUT)) {
      assertThat(passes(fresh, QUOTA, 3)).isZero();
      assertThat(login(fresh).retryAfter().toMinutes()).isEqualTo(29);
      assertThat(passes(fresh, half, 10)).isEqualTo(5);
    }
  }
}
