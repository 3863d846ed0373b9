package dev.sluice.internal.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What every store must do when the limit, the clock or a charge changes after the fact.
public abstract class ChangeContract extends LockoutContract {
  @Test
  void loweredBucketDrainsAtItsNewRate() {
    charge(limit("3600/h burst 20").build(), ALICE, 20);
    Policy lowered = limit("20/h burst 20").build();
    at(1);
    assertThat(charge(lowered).retryAfter()).isEqualTo(ofSeconds(179));
    at(22);
    assertThat(verdicts(lowered, 25)).doesNotContain("A");
  }

  @ParameterizedTest
  @CsvSource({"10/s, 0", "10/s, 30", "10/s burst 10, 0", "10/s burst 10, 30"})
  void clientWithinTheRateNeverNoticesStepOfTheClock(String limit, int lockoutMinutes) {
    Policy policy = limit(limit).lockout(ofMinutes(lockoutMinutes)).build();
    for (Duration step :
        List.of(ofSeconds(-3), ofHours(-1), ofDays(40), ofDays(-40), Duration.ZERO)) {
      assertThat(verdicts(policy, 20, ofMillis(200))).doesNotContain("D");
      clock.addAndGet(step.toNanos());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/min", "1/min burst 2", "2/calendar-minute"})
  void clockThatStepsBackGivesNothingBackAndAddsNoWait(String limit) {
    Policy policy = limit(limit).build();
    hitsAt(policy, 0, -3_600);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofMinutes(1));
    at(-3_540);
    assertThat(charge(policy).allowed()).isTrue();
  }

  @Test
  void quotaEndsByTheWallClockAfterStep() {
    Policy policy = limit("1/calendar-day").build();
    charge(policy);
    at(-3_600);
    Charge refused = charge(policy);
    assertThat(refused.retryAfter()).isEqualTo(ofHours(15));
    assertThat(refused.decidedAt()).isEqualTo(clock.get());
    at(14 * 3_600 - 1);
    assertThat(verdicts(policy, 2, ofSeconds(1))).isEqualTo("DA");
  }

  @Test
  void refundReturnsNothingThatHasRefilled() {
    Policy policy = limit("1/s burst 10").build();
    Charge first = charge(policy, ALICE, 10);
    at(10);
    assertThat(verdicts(policy, 10)).doesNotContain("D");
    first.refund();
    assertThat(verdicts(policy, 10)).doesNotContain("A");
  }

  @Test
  void refundsOfOverlappingRequestsLeaveNothingBehind() {
    Policy policy = limit("10/s burst 20").build();
    List<Charge> running = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      at(i * 0.02);
      running.add(charge(policy));
      assertThat(running.getLast().allowed()).as("request %d", i).isTrue();
      if (running.size() == 10) {
        running.removeFirst().refund();
      }
    }
  }

  @Test
  void dryRunThatWouldRefuseAsksForNoWait() {
    Policy trial = limit("1/min").dryRun(true).build();
    charge(trial);
    Charge over = charge(trial);
    assertThat(over.refused()).isTrue();
    assertThat(over.retryAfter()).isZero();
  }

  private record Admitted(long millis, Charge charge, int step) {}

  /// Only what was never refunded is held to the promise. A bucket drains at its faster plan's
  /// rate. Its refund goes by the charge's own plan, so none is made once a faster plan has drained
  /// it.
  @ParameterizedTest
  @ValueSource(strings = {"/min", "/min burst 6", "/calendar-minute"})
  void noMixOfRequestsRefundsLockoutsAndPlansAdmitsMoreThanPromised(String period) {
    for (int seed = 0; seed < seeds(); seed++) {
      Random random = new Random(seed);
      long[] counts = {6, seed % 2 == 0 ? 6 : 3 + random.nextInt(10)};
      long fastest = Math.max(counts[0], counts[1]);
      Duration lockout = ofSeconds(seed % 3 == 0 ? 0 : 1 + random.nextInt(30));
      List<Admitted> kept = new ArrayList<>();
      long millis = 0;
      int lastFast = -1;
      for (int step = 0; step < 150; step++) {
        millis += random.nextInt(3) > 0 ? 0 : random.nextInt(15_000);
        at(seed * 3_600.0 + millis / 1e3);
        if (random.nextInt(3) == 0 && !kept.isEmpty()) {
          int index = kept.size() - 1 - random.nextInt(Math.min(kept.size(), 5));
          Admitted one = kept.get(index);
          boolean outrun =
              period.contains("burst")
                  && one.charge.policy().longest().count() < fastest
                  && one.step < lastFast;
          if (random.nextBoolean() && !outrun) {
            kept.remove(index).charge.refund();
          } else {
            one.charge.keep();
          }
          continue;
        }
        long count = counts[random.nextInt(2)];
        Policy policy = limit(count + period).named("r" + seed).lockout(lockout).build();
        lastFast = count == fastest ? step : lastFast;
        long cost = 1L + random.nextInt(3);
        Charge charge = random.nextBoolean() ? attempt(policy, cost) : charge(policy, ALICE, cost);
        if (charge.allowed()) {
          kept.add(new Admitted(millis, charge, step));
          assertThat(owed(period, kept, fastest))
              .as("seed %d, step %d", seed, step)
              .isLessThanOrEqualTo(60_000 * charge.limit());
        }
      }
    }
  }

  /// How many histories to try. A store that is quick can afford more.
  protected int seeds() {
    return 4;
  }

  /// What counts against the limit after the last of these, in 60,000ths of a unit.
  private static long owed(String period, List<Admitted> kept, long perMinute) {
    long now = kept.getLast().millis;
    long from = period.contains("calendar") ? now - now % 60_000 : now - 59_999;
    long level = 0;
    long before = 0;
    for (Admitted each : kept) {
      if (period.contains("burst")) {
        level = Math.max(0, level - (each.millis - before) * perMinute);
        before = each.millis;
      } else if (each.millis < from) {
        continue;
      }
      level += 60_000 * each.charge.cost();
    }
    return level;
  }
}
