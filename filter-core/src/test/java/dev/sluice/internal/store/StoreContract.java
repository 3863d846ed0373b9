package dev.sluice.internal.store;

import static dev.sluice.Algorithm.LEAKY_BUCKET;
import static dev.sluice.Algorithm.SLIDING_WINDOW;
import static dev.sluice.Algorithm.TOKEN_BUCKET;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. The classes that it extends hold the rest of the contract. */
public abstract class StoreContract extends SettlementContract {
  @Test
  void tokenBucketAdmitsItsBurstAndThenWhatIsRefilled() {
    Policy policy = limit("1/s burst 10").build();
    assertThat(verdicts(policy, 20, ofMillis(100))).isEqualTo("AAAAAAAAAAADDDDDDDDD");
  }

  @Test
  void leakyBucketLetsOneOutEachInterval() {
    Policy policy = limit("1/s burst 10").algorithm(LEAKY_BUCKET).build();
    for (int i = 0; i < 20; i++) {
      at(i * 0.1);
      Charge charge = charge(policy);
      assertThat(charge.allowed()).isEqualTo(i <= 10);
      assertThat(charge.delay()).isEqualTo(ofMillis(i <= 10 ? 900L * i : 0));
    }
  }

  @Test
  void slidingWindowAdmitsItsCountInEachPeriod() {
    Policy policy = limit("5/s").slices(10).build();
    assertThat(verdicts(policy, 20, ofMillis(100))).isEqualTo("AAAAADDDDDAAAAADDDDD");
  }

  @Test
  void slicesHitsLeaveOnePeriodAfterItsLatest() {
    Policy policy = limit("4/10s").slices(2).build();
    hitsAt(policy, 1, 4, 6, 7);
    at(11);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofSeconds(3));
    at(14);
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
  }

  @Test
  void tokenBucketLosesNoFraction() {
    Policy policy = limit("10/s").algorithm(TOKEN_BUCKET).build();
    charge(policy, ALICE, 10);
    at(0.07);
    assertThat(passes(verdicts(policy, 100, ofMillis(70)))).isEqualTo(70);
  }

  @Test
  void longIdlenessOverflowsNothing() {
    Policy policy = limit("1000000/s").algorithm(TOKEN_BUCKET).build();
    for (Duration idle : List.of(Duration.ZERO, Duration.ofHours(12), ofDays(3_652))) {
      clock.addAndGet(idle.toNanos());
      assertThat(charge(policy).remaining()).isEqualTo(999_999);
    }
  }

  @Test
  void refillsFasterThanOncePerMillisecond() {
    Policy policy = limit("5000/s burst 1").build();
    assertThat(passes(verdicts(policy, 10_000, Duration.ofNanos(100_000)))).isEqualTo(5_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"SLIDING_WINDOW", "TOKEN_BUCKET", "LEAKY_BUCKET"})
  void clientWithinTheRateIsNeverRefused(Algorithm algorithm) {
    Policy exact = limit("100/min").algorithm(algorithm).build();
    assertThat(verdicts(exact, 1_000, ofMillis(600))).doesNotContain("D");
    Policy sliced = limit("300/min").algorithm(algorithm).named("sliced").build();
    assertThat(verdicts(sliced, 1_000, ofMillis(205))).doesNotContain("D");
  }

  @Test
  void waitOfYearCountsDown() {
    Policy policy = limit("5/365d").build();
    verdicts(policy, 5);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofDays(365));
    at(30 * 86_400);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofDays(335));
  }

  @Test
  void windowDoesNotStartAfreshOnTheHour() {
    Policy policy = limit("5/h").build();
    at(59 * 60);
    assertThat(verdicts(policy, 5)).isEqualTo("AAAAA");
    at(61 * 60);
    assertThat(verdicts(policy, 5)).isEqualTo("DDDDD");
    assertThat(charge(policy).retryAfter()).isEqualTo(ofMinutes(58));
  }

  @ParameterizedTest
  @ValueSource(strings = {"10/min", "10/min burst 10", "10/calendar-day"})
  void refusedCostUsesNothing(String limit) {
    Policy policy = limit(limit).build();
    assertThat(Stream.of(4, 4, 4).map(cost -> charge(policy, ALICE, cost).allowed()))
        .containsExactly(true, true, false);
    assertThat(charge(policy).remaining()).isEqualTo(1);
    Charge tooLarge = charge(policy, ALICE, 11);
    assertThat(tooLarge.allowed()).isFalse();
    assertThat(tooLarge.canEverPass()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"UTC, 2031-01-31T23:59:00Z", "Asia/Kolkata, 2031-01-31T18:29:00Z"})
  void quotaStartsAfreshAtMidnightInItsZone(String zone, Instant lastMinute) {
    Policy policy = limit("2/calendar-month").zone(zone).build();
    clock.set(nanos(lastMinute));
    assertThat(verdicts(policy, 2)).isEqualTo("AA");
    assertThat(charge(policy).retryAfter()).isEqualTo(ofSeconds(60));
    clock.set(nanos(lastMinute.plusSeconds(60)));
    Charge february = charge(policy);
    assertThat(february.remaining()).isEqualTo(1);
    assertThat(february.resetAfter()).isEqualTo(ofDays(28));
  }

  @Test
  void remainingCountsDownAndStopsAtZero() {
    Policy policy = limit("3/min").build();
    assertThat(Stream.generate(() -> charge(policy).remaining()).limit(6))
        .containsExactly(2L, 1L, 0L, 0L, 0L, 0L);
  }

  @Test
  void retryTimeCountsDownToTheMomentThatPasses() {
    Policy policy = limit("1/10s").build();
    charge(policy);
    for (long millis : new long[] {600, 900, 9_900, 9_999}) {
      at(millis / 1e3);
      Charge refused = charge(policy);
      assertThat(refused.retryAfter()).isEqualTo(ofMillis(10_000 - millis));
      assertThat(refused.resetAfter()).isEqualTo(ofMillis(10_000 - millis));
      assertThat(refused.decidedAt()).isEqualTo(clock.get());
      assertThat(refused.taken()).isFalse();
    }
    at(10);
    assertThat(charge(policy).taken()).isTrue();
  }

  @Test
  void refusalDescribesTheLimitWithTheLongestWait() {
    Policy policy = limit("2/10s, 3/min").build();
    hitsAt(policy, 0, 11, 11);
    Charge refused = charge(policy);
    assertThat(refused.limit()).isEqualTo(3);
    assertThat(refused.retryAfter()).isEqualTo(ofSeconds(49));
  }

  @Test
  void limitThatRefusesSparesTheRulesOtherLimits() {
    Policy policy = limit("3/h, 1/s").build();
    assertThat(verdicts(policy, 7, ofMillis(500))).isEqualTo("ADADADD");
  }

  @Test
  void loweredLimitAppliesAtOnceToWhatWasUsed() {
    hitsAt(limit("5/min").build(), 0, 10, 20, 30, 40);
    at(45);
    Charge refused = charge(limit("2/min").build());
    assertThat(refused.remaining()).isZero();
    assertThat(refused.retryAfter()).isEqualTo(ofSeconds(45));
  }

  @ParameterizedTest
  @CsvSource({", min", "TOKEN_BUCKET, min", ", calendar-day"})
  void largerPlanKeepsTheUsage(Algorithm algorithm, String period) {
    assertThat(verdicts(limit("2/" + period).algorithm(algorithm).build(), 3)).isEqualTo("AAD");
    assertThat(verdicts(limit("5/" + period).algorithm(algorithm).build(), 4)).isEqualTo("AAAD");
  }

  @Test
  void otherAlgorithmPeriodRuleOrKeyHasItsOwnCount() {
    Policy policy = limit("1/h").build();
    assertThat(verdicts(policy, 2)).isEqualTo("AD");
    assertThat(verdicts(limit("1/h").algorithm(TOKEN_BUCKET).build(), 2)).isEqualTo("AD");
    assertThat(verdicts(limit("1/h").algorithm(LEAKY_BUCKET).build(), 2)).isEqualTo("AD");
    assertThat(verdicts(limit("1/d").build(), 2)).isEqualTo("AD");
    assertThat(verdicts(limit("1/h").named("other").build(), 2)).isEqualTo("AD");
    assertThat(charge(policy, BOB, 1).allowed()).isTrue();
    assertThat(charge(policy, new Key(Key.ADDRESS, "alice"), 1).allowed()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void requestThatOneRuleRefusesIsChargedByNone(boolean globalFirst) {
    Policy global = limit("10/min").named("global").build();
    Policy each = limit("2/min").named("each").build();
    StringBuilder passed = new StringBuilder();
    for (char name : "AAAAAAAAAABBCCDDEEFF".toCharArray()) {
      Charge shared = new Charge(global, EVERYONE, 1);
      Charge own = new Charge(each, user("" + name), 1);
      boolean allowed = globalFirst ? stage(shared, own) : stage(own, shared);
      assertThat(List.of(shared.taken(), own.taken())).containsOnly(allowed);
      passed.append(allowed ? name : '.');
    }
    assertThat(passed).hasToString("AA........BBCCDDEE..");
    assertThat(look(each, user("F")).remaining()).isEqualTo(2);
  }

  @Test
  void everyRuleOfRefusedStageIsAnswered() {
    Policy brief = limit("1/s").named("brief").build();
    Policy roomy = limit("5/min").named("roomy").build();
    Policy longest = limit("1/h").named("longest").build();
    Supplier<Charge[]> request =
        () ->
            new Charge[] {
              new Charge(roomy, BOB, 1),
              new Charge(brief, ALICE, 1),
              new Charge(longest, EVERYONE, 1)
            };
    stage(request.get());
    Charge[] second = request.get();
    assertThat(stage(second)).isFalse();
    assertThat(second)
        .extracting(Charge::retryAfter)
        .containsExactly(Duration.ZERO, ofSeconds(1), ofSeconds(3_600));
    assertThat(second[0].remaining()).isEqualTo(4);
  }

  @Test
  void refusedStageTakesNoTurnAndNoDryRun() {
    Policy leaky = limit("1/s burst 5").algorithm(LEAKY_BUCKET).named("leaky").build();
    Policy trial = limit("5/min").dryRun(true).named("trial").build();
    Policy global = limit("1/min").named("global").build();
    for (int i = 0; i < 3; i++) {
      stage(
          new Charge(leaky, ALICE, 1), new Charge(trial, BOB, 1), new Charge(global, EVERYONE, 1));
    }
    assertThat(charge(leaky).delay()).isEqualTo(ofSeconds(1));
    assertThat(look(trial, BOB).remaining()).isEqualTo(4);
  }

  @Test
  void dryRunCountsButStopsNothing() {
    Policy live = limit("5/min").named("live").build();
    Policy trial = limit("2/min").dryRun(true).named("trial").build();
    for (int i = 0; i < 4; i++) {
      Charge tried = new Charge(trial, BOB, 1);
      Charge enforced = new Charge(live, ALICE, 1);
      assertThat(stage(tried, enforced)).isTrue();
      assertThat(enforced.remaining()).isEqualTo(4 - i);
      assertThat(tried.refused()).isEqualTo(i >= 2);
      assertThat(tried.taken()).isEqualTo(i < 2);
    }
  }

  @Test
  void onlyTheFirstLimitPaces() {
    Policy policy = limit("10/s, 10000/day").algorithm(LEAKY_BUCKET).build();
    assertThat(Stream.generate(() -> charge(policy).delay().toMillis()).limit(3))
        .containsExactly(0L, 100L, 200L);
  }

  @Test
  void turnThatIsTooFarOffIsOfferedButNotTaken() {
    Policy policy = limit("1/s burst 5").algorithm(LEAKY_BUCKET).lockout(ofMinutes(1)).build();
    verdicts(policy, 2);
    Charge hasty = new Charge(policy, ALICE, 1);
    hasty.limitDelay(ofMillis(500).toNanos());
    assertThat(stage(hasty)).isFalse();
    assertThat(hasty.delayNanos()).isEqualTo(ofSeconds(2).toNanos());
    assertThat(hasty.retryAfter()).isEqualTo(ofMillis(1_500));
    assertThat(charge(policy).delay()).isEqualTo(ofSeconds(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"40/h", "40/h burst 40", "40/calendar-day, 100/h"})
  void parallelRequestsGetExactlyTheLimit(String limit) throws Exception {
    Policy policy = limit(limit).build();
    assertThat(passesInParallel(200, i -> charge(policy).allowed())).isEqualTo(40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3/15m", "3/15m burst 3", "3/calendar-day"})
  void refundedRequestsDoNotCount(String limit) throws Exception {
    Policy policy = limit(limit).build();
    for (int i = 0; i < 10; i++) {
      Charge good = attempt(policy);
      assertThat(good.allowed()).isTrue();
      good.refund();
    }
    assertThat(passesInParallel(20, i -> attempt(policy).allowed())).isEqualTo(3);
  }

  @Test
  void refundMakesRoomAtOnceForRequestJustRefused() {
    Policy policy = limit("1/min").build();
    Charge taken = charge(policy);
    assertThat(charge(policy).allowed()).isFalse();
    taken.refund();
    assertThat(verdicts(policy, 2)).isEqualTo("AD");
  }

  @Test
  void refundGoesToTheSliceThatWasCharged() {
    Policy policy = limit("3/min").build();
    List<Charge> hits = hitsAt(policy, 0, 10, 20);
    hits.get(0).refund();
    charge(policy);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofSeconds(50));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1/min", "1/calendar-minute"})
  void lateRefundTakesNothingFromTheNextPeriod(String limit) {
    Policy policy = limit(limit).build();
    hitsAt(policy, 0, 61).get(0).refund();
    assertThat(charge(policy).allowed()).isFalse();
  }

  @Test
  void turnIsNeverRefunded() {
    Policy policy = limit("1/s burst 5").algorithm(LEAKY_BUCKET).build();
    charge(policy).refund();
    assertThat(charge(policy).delay()).isEqualTo(ofSeconds(1));
  }

  @Test
  void windowWithManySlicesKeepsEach() {
    Policy policy = limit("1000/1000s").algorithm(SLIDING_WINDOW).slices(1_000).build();
    List<Charge> hits = hitsAt(policy, IntStream.range(0, 999).asDoubleStream().toArray());
    assertThat(verdicts(policy, 2)).isEqualTo("AD");
    assertThat(charge(policy, ALICE, 500).retryAfter()).isEqualTo(ofSeconds(501));
    hits.get(100).refund();
    assertThat(charge(policy, ALICE, 500).retryAfter()).isEqualTo(ofSeconds(501));
    at(1_200);
    assertThat(look(policy, ALICE).remaining()).isEqualTo(201);
  }

  @Test
  void lookTakesNothing() {
    Policy policy = limit("2/min").build();
    charge(policy);
    for (int i = 0; i < 3; i++) {
      Charge look = look(policy, ALICE);
      assertThat(look.remaining()).isEqualTo(1);
      assertThat(look.taken()).isFalse();
    }
  }

  @Test
  void anyTextMakesKeyOrRuleOfItsOwn() {
    String long1 = "com.example.Resource#method(java.lang.String)".repeat(20);
    List<String> texts = List.of("", "{}", "}x{", "a:b", "a%3Ab", "é\n\0", long1, long1 + "2");
    Policy address = limit("100/min").named("address").build();
    for (boolean expected : List.of(true, false)) {
      for (String text : texts) {
        Policy named = limit("1/min").named("r" + text).build();
        Charge header =
            new Charge(limit("1/min").build(), new Key(Key.Kind.of("header:{x}"), text), 1);
        assertThat(stage(new Charge(address, BOB, 1), header)).isEqualTo(expected);
        assertThat(charge(named).allowed()).isEqualTo(expected);
      }
    }
    assertThat(look(address, BOB).remaining()).isEqualTo(100 - texts.size());
  }
}
