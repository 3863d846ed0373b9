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
import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. Times are whole microseconds, on a clock that only the test moves. */
public abstract class StoreContract {
  public static final Instant START = Instant.parse("2031-01-15T10:00:00Z");

  private static final Key ALICE = user("alice");
  private static final Key BOB = user("bob");
  private static final Key EVERYONE = new Key(Key.GLOBAL, "");

  private final AtomicLong clock = new AtomicLong();
  private Store store;

  /** Opens an empty store that runs on this clock. */
  protected abstract Store open(LongSupplier clock);

  @BeforeEach
  protected final void openStore() {
    at(0);
    store = open(clock::get);
  }

  @AfterEach
  protected final void closeStore() {
    store.close();
  }

  /** Builds a policy, with defaults for all but its limits. */
  public static final class Spec {
    private final String limits;
    private String name = "rule";
    private Algorithm algorithm;
    private int slices = Limit.DEFAULT_SLICES;
    private ZoneId zone = ZoneOffset.UTC;
    private Duration lockout = Duration.ZERO;
    private boolean dryRun;

    private Spec(String limits) {
      this.limits = limits;
    }

    public Spec named(String name) {
      this.name = name;
      return this;
    }

    public Spec algorithm(Algorithm algorithm) {
      this.algorithm = algorithm;
      return this;
    }

    public Spec slices(int slices) {
      this.slices = slices;
      return this;
    }

    public Spec zone(String zone) {
      this.zone = ZoneId.of(zone);
      return this;
    }

    public Spec lockout(Duration lockout) {
      this.lockout = lockout;
      return this;
    }

    public Spec dryRun(boolean dryRun) {
      this.dryRun = dryRun;
      return this;
    }

    public Policy build() {
      List<Limit> meters = Limit.parse(limits, algorithm, slices, zone);
      return new Policy(name, meters, lockout.toNanos(), dryRun, OnStoreFailure.DENY);
    }
  }

  public static Spec limit(String limits) {
    return new Spec(limits);
  }

  public static Key user(String name) {
    return new Key(Key.USER, name);
  }

  public static long nanos(Instant time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time);
  }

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
  @ValueSource(strings = {"2/min", "2/min burst 2", "2/calendar-minute"})
  void clockThatStepsBackGivesNothingBack(String limit) {
    Policy policy = limit(limit).build();
    hitsAt(policy, 0, -100);
    assertThat(charge(policy).allowed()).isFalse();
    at(1);
    assertThat(charge(policy).allowed()).isFalse();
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
  void lockoutStartsAtTheFirstRefusalAndIsNotExtended() {
    Policy policy = limit("3/min").lockout(ofMinutes(15)).build();
    assertThat(verdicts(policy, 3)).isEqualTo("AAA");
    assertThat(charge(policy).retryAfter()).isEqualTo(ofMinutes(15));
    at(120);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofMinutes(13));
    assertThat(charge(policy, BOB, 1).allowed()).isTrue();
    at(901);
    assertThat(charge(policy).allowed()).isTrue();
  }

  @Test
  void endOfLockoutClearsTheUsage() {
    Policy policy = limit("2/d").lockout(ofMinutes(1)).build();
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
    at(60);
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/s, 3/h", "2/s, 3/calendar-month", "2/2h, 1/h burst 3"})
  void trippingShortLimitRenewsNoLongerOne(String limits) {
    Policy policy = limit(limits).lockout(ofMinutes(1)).build();
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
    assertThat(charge(policy, ALICE, 2).retryAfter()).isGreaterThan(ofMinutes(59));
    at(60);
    assertThat(verdicts(policy, 2)).isEqualTo("AD");
    at(120);
    assertThat(charge(policy).allowed()).isFalse();
  }

  @Test
  void endOfLockoutRenewsNoQuota() {
    Policy policy = limit("2/calendar-day").lockout(ofMinutes(1)).build();
    assertThat(verdicts(policy, 2)).isEqualTo("AA");
    assertThat(charge(policy).retryAfter()).isEqualTo(Duration.ofHours(14));
    at(60);
    assertThat(charge(policy).allowed()).isFalse();
    at(14 * 3_600);
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
  }

  @Test
  void onlyTheRulesOwnRefusalOfPossibleCostLocksOut() {
    Policy policy = limit("1/min").lockout(ofMinutes(15)).build();
    Policy other = limit("1/min").named("other").build();
    assertThat(charge(policy, ALICE, 2).canEverPass()).isFalse();
    assertThat(stage(new Charge(policy, ALICE, 1), new Charge(other, BOB, 2))).isFalse();
    assertThat(charge(policy).allowed()).isTrue();
    assertThat(look(policy, ALICE).retryAfter()).isEqualTo(ofMinutes(1));
    assertThat(stage(new Charge(other, BOB, 2), new Charge(policy, ALICE, 1))).isFalse();
    assertThat(look(policy, ALICE).retryAfter()).isEqualTo(ofMinutes(15));
  }

  @Test
  void chargeThatIsSettledLaterLocksOutWhenKeptWithNothingLeft() {
    Policy policy = limit("2/min").lockout(ofMinutes(15)).build();
    attempt(policy).keep();
    Charge last = attempt(policy);
    assertThat(attempt(policy).retryAfter()).isEqualTo(ofMinutes(1));
    last.keep();
    assertThat(attempt(policy).retryAfter()).isEqualTo(ofMinutes(15));
  }

  @Test
  void refundLiftsLockoutThatItsChargeHelpedToCause() {
    Policy policy = limit("2/min").lockout(ofMinutes(15)).build();
    Charge good = attempt(policy);
    attempt(policy).keep();
    assertThat(look(policy, ALICE).retryAfter()).isEqualTo(ofMinutes(15));
    good.refund();
    assertThat(attempt(policy).allowed()).isTrue();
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

  @ParameterizedTest
  @ValueSource(ints = {0, 15})
  void resetClearsOneKeysUsageAndLockout(int lockoutMinutes) {
    Policy policy = limit("2/min, 2/calendar-day").lockout(ofMinutes(lockoutMinutes)).build();
    charge(policy, BOB, 2);
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
    store.reset(policy, ALICE);
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
    assertThat(charge(policy, BOB, 1).allowed()).isFalse();
  }

  @Test
  void resetOfOwnerLiftsTheLockoutsOfItsKeysOnce() {
    Policy policy = limit("1/h").lockout(ofMinutes(15)).build();
    Key.Kind kind = Key.Kind.of("user + ip");
    List<Key> keys =
        List.of(
            new Key(kind, "alice 192.0.2.1", "alice"),
            new Key(kind, "alice 192.0.2.2", "alice"),
            new Key(kind, "bob 192.0.2.1", "bob"));
    Supplier<List<Boolean>> round =
        () -> keys.stream().map(key -> charge(policy, key, 1).allowed()).toList();
    assertThat(round.get()).containsOnly(true);
    for (int pardons = 0; pardons < 2; pardons++) {
      assertThat(round.get()).containsOnly(false);
      assertThat(round.get()).containsOnly(false);
      store.reset(policy, ALICE);
      assertThat(round.get()).containsExactly(true, true, false);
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

  /** Runs so many requests, up to 50 at a time, and counts those that pass. */
  public static long passesInParallel(int requests, Predicate<Integer> request) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(requests, 50));
    try {
      CountDownLatch go = new CountDownLatch(1);
      List<Future<Boolean>> results = new ArrayList<>();
      for (int i = 0; i < requests; i++) {
        int index = i;
        results.add(pool.submit(() -> go.await(1, TimeUnit.MINUTES) && request.test(index)));
      }
      go.countDown();
      long passes = 0;
      for (Future<Boolean> result : results) {
        passes += result.get() ? 1 : 0;
      }
      return passes;
    } finally {
      pool.shutdownNow();
    }
  }

  private void at(double seconds) {
    clock.set(nanos(START) + Math.round(seconds * 1e6) * 1_000);
  }

  private boolean stage(Charge... charges) {
    store.charge(List.of(charges));
    return Stream.of(charges).allMatch(Charge::allowed);
  }

  private Charge charge(Policy policy) {
    return charge(policy, ALICE, 1);
  }

  private Charge charge(Policy policy, Key key, long cost) {
    Charge charge = new Charge(policy, key, cost);
    store.charge(charge);
    return charge;
  }

  private Charge attempt(Policy policy) {
    Charge charge = new Charge(policy, ALICE, 1);
    charge.settleLater();
    store.charge(charge);
    return charge;
  }

  private Charge look(Policy policy, Key key) {
    Charge charge = new Charge(policy, key, 1);
    store.look(charge);
    return charge;
  }

  private List<Charge> hitsAt(Policy policy, double... seconds) {
    List<Charge> hits = new ArrayList<>();
    for (double second : seconds) {
      at(second);
      hits.add(charge(policy));
    }
    assertThat(hits).allMatch(Charge::allowed);
    return hits;
  }

  private String verdicts(Policy policy, int requests) {
    return verdicts(policy, requests, Duration.ZERO);
  }

  /** A for each request that is allowed, D for each that is denied. */
  private String verdicts(Policy policy, int requests, Duration apart) {
    StringBuilder verdicts = new StringBuilder();
    for (int i = 0; i < requests; i++) {
      verdicts.append(charge(policy).allowed() ? 'A' : 'D');
      clock.addAndGet(apart.toNanos());
    }
    return verdicts.toString();
  }

  private static long passes(String verdicts) {
    return verdicts.chars().filter(verdict -> verdict == 'A').count();
  }
}
