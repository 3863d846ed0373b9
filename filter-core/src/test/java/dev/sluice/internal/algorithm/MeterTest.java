package dev.sluice.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a meter tells a store, beyond who passes. */
class MeterTest {
  private static final long SECOND = 1_000_000_000;

  // The start of a calendar minute.
  private static final long START = 1_800_000_000 * SECOND;

  private final PlainState state = new PlainState();

  private static Meter meter(String limit) {
    return meter(null, limit);
  }

  private static Meter meter(Algorithm algorithm, String limit) {
    return (Meter) Limit.parse(limit, algorithm, 100, ZoneOffset.UTC).get(0);
  }

  private static Charge charge(Meter meter, long cost, long now) {
    Policy policy = new Policy("rule", List.of(meter), 0, false, OnStoreFailure.LOCAL);
    Charge charge = new Charge(policy, new Key(Key.GIVEN, ""), cost);
    charge.markDecided(now);
    return charge;
  }

  private static boolean refund(Meter meter, State state, long now, long cost, long takenAt) {
    return meter.refund(state, now, now, charge(meter, cost, takenAt), cost);
  }

  private Charge take(Meter meter, long now, long cost) {
    Charge charge = charge(meter, cost, now);
    assertThat(meter.decide(state, now, charge, Meter.Mode.TAKE) >= cost)
        .as("room")
        .isEqualTo(charge.fits());
    return charge;
  }

  private long remaining(Meter meter, long now) {
    Charge charge = charge(meter, 1, now);
    meter.decide(copyOfState(), now, charge, Meter.Mode.CHECK);
    return charge.remaining();
  }

  @ParameterizedTest
  @CsvSource({
    "12/min, 5/min",
    "300/min, 120/min",
    "70/min burst 12, 7/min burst 5",
    "12/calendar-minute, 5/calendar-minute"
  })
  void nextAndResetAreExactAcrossPlansAndClockSteps(String large, String small) {
    List<Meter> plans = List.of(meter(large), meter(small));
    Random random = new Random(1);
    long now = START;
    for (int step = 0; step < 2_000; step++) {
      now += random.nextLong(-2 * SECOND, 7 * SECOND);
      Meter meter = plans.get(random.nextInt(2));
      Charge charge = take(meter, now, random.nextLong(1, meter.capacity() / 2));
      long next = now + charge.nextNanos();
      long reset = now + charge.resetNanos();
      assertThat(remaining(meter, next - 1)).isEqualTo(charge.remaining());
      assertThat(remaining(meter, next)).isGreaterThan(charge.remaining());
      assertThat(remaining(meter, reset - 1)).isLessThan(meter.capacity());
      assertThat(remaining(meter, reset)).isEqualTo(meter.capacity());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5/min", "5/min burst 5", "5/calendar-minute"})
  void aCostOfTheWholeAllowanceMustWaitButOneMoreNeverFits(String limit) {
    Meter meter = meter(limit);
    take(meter, START, 5);
    assertThat(take(meter, START, 5).waitNanos()).isEqualTo(60 * SECOND);
    assertThat(take(meter, START, 6).waitNanos()).isEqualTo(Charge.NEVER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"5/min", "5/min burst 5", "5/calendar-minute"})
  void aRefundOfAllThatWasUsedLetsTheKeyBeForgotten(String limit) {
    Meter meter = meter(limit);
    take(meter, START, 2);
    take(meter, START, 1);
    assertThat(refund(meter, state, START, 2, START)).isTrue();
    assertThat(remaining(meter, START)).isEqualTo(4);
    assertThat(refund(meter, state, START, 1, START)).isTrue();
    assertThat(state.expiry()).isLessThanOrEqualTo(START);
  }

  @ParameterizedTest
  @ValueSource(strings = {"5/min", "5/min burst 5", "5/calendar-minute"})
  void aRefundCountsUntilTheMomentOfRecovery(String limit) {
    Meter meter = meter(limit);
    take(meter, START, 5);
    long recovery = START + 60 * SECOND;
    assertThat(refund(meter, copyOfState(), recovery - 1, 5, START)).isTrue();
    assertThat(refund(meter, state, recovery, 5, START)).isFalse();
  }

  @Test
  void aBucketRefundsOnlyWhatHasNotDrained() {
    Meter bucket = meter("1/s burst 5");
    take(bucket, START, 4);
    take(bucket, START + 3 * SECOND, 1);
    refund(bucket, state, START + 3 * SECOND, 4, START);
    assertThat(remaining(bucket, START + 3 * SECOND)).isEqualTo(4);
  }

  @Test
  void aRefundUnderASlowerPlanDoesNotPutOffRecovery() {
    take(meter("10/s burst 10"), START, 10);
    refund(meter("1/s burst 10"), state, START, 1, START);
    assertThat(state.expiry()).isEqualTo(START + SECOND);
  }

  @Test
  void aHitAPeriodOldIsNotRefundedFromTheSliceThatOutlivesIt() {
    Meter window = meter("1000/100s");
    take(window, START, 1);
    take(window, START + SECOND / 2, 1);
    assertThat(refund(window, state, START + 100 * SECOND, 1, START)).isFalse();
  }

  @Test
  void aWindowRefundsAHitOnceAndDropsARingItNoLongerNeeds() {
    Meter window = meter("5/min");
    take(window, START, 1);
    take(window, START + SECOND, 1);
    assertThat(refund(window, state, START + SECOND, 1, START)).isTrue();
    assertThat(state.ring()).isNull();
    assertThat(refund(window, state, START + SECOND, 1, START)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"100/100s, 100", "1000/100s, 101"})
  void aRingGrowsNoLargerThanItsWindowCanFill(String limit, int slices) {
    Meter window = meter(limit);
    for (int second = 0; second < 300; second++) {
      take(window, START + second * SECOND, 1);
    }
    assertThat(state.ring()).hasSize(2 + 3 * slices);
  }

  @Test
  void aRingGrowsPastItsLikelyPeakIfItMust() {
    int[] ring = null;
    for (int slice = 1; slice <= 9; slice++) {
      ring = Ring.push(ring, slice, 1, 4);
    }
    assertThat(Ring.timeOfHit(ring, 9)).isEqualTo(9);
    assertThat(Ring.dropThrough(ring, 9)).isEqualTo(9);
  }

  @Test
  void aBucketKnowsItsSpanAndItsLongestTurn() {
    Bucket leaky = (Bucket) meter(Algorithm.LEAKY_BUCKET, "2/s burst 5");
    assertThat(leaky.spanNanos(START)).isEqualTo(5 * SECOND / 2);
    assertThat(leaky.longestDelayNanos()).isEqualTo(2 * SECOND);
  }

  @Test
  void aBurstMayTakeAHundredYearsToRefillAndNoMore() {
    assertThat(meter("1/d burst 36525").capacityText()).isEqualTo("36525");
    assertThatIllegalArgumentException().isThrownBy(() -> meter("1/d burst 36526"));
  }

  @Test
  void aMeterNamesItsAlgorithmAndZone() {
    assertThat(meter(Algorithm.LEAKY_BUCKET, "1/s")).hasToString("1/s burst 10 (leaky bucket)");
    assertThat(meter(Algorithm.TOKEN_BUCKET, "3/s")).hasToString("3/s burst 3 (token bucket)");
    assertThat(meter("1/calendar-day")).hasToString("1/calendar-day (UTC)");
    assertThat(Limit.parse("1/calendar-day", null, 1, ZoneId.of("Asia/Tokyo")))
        .hasToString("[1/calendar-day (Asia/Tokyo)]");
  }

  private PlainState copyOfState() {
    PlainState copy = new PlainState();
    copy.set(state.expiry(), state.time(), state.used(), state.extra());
    copy.setRing(state.ring() == null ? null : state.ring().clone());
    return copy;
  }
}
