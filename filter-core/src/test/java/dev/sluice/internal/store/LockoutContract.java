package dev.sluice.internal.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What every store must do about lockouts and resets.
public abstract class LockoutContract extends StoreContractBase {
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

  @ParameterizedTest
  @ValueSource(strings = {"5/h", "1/h burst 5", "5/calendar-day"})
  void lockoutOnlyAddsRefusals(String limit) {
    Policy policy = limit(limit).lockout(ofMinutes(1)).build();
    assertThat(passes(verdicts(policy, 360, ofSeconds(10)))).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/s, 3/h", "2/s, 3/calendar-month", "2/2h, 1/h burst 3"})
  void trippingShortLimitRenewsNoLongerOne(String limits) {
    Policy policy = limit(limits).lockout(ofMinutes(1)).build();
    assertThat(verdicts(policy, 3)).isEqualTo("AAD");
    assertThat(charge(policy, ALICE, 2).retryAfter()).isGreaterThan(ofMinutes(59));
    at(60);
    assertThat(passes(verdicts(policy, 2))).isLessThanOrEqualTo(1);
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
    assertThat(attempt(policy).retryAfter()).isEqualTo(ofSeconds(1));
    last.keep();
    assertThat(attempt(policy).retryAfter()).isEqualTo(ofMinutes(15));
  }

  @Test
  void refundLiftsLockoutThatItsChargeHelpedToCause() {
    Policy policy = limit("2/h").lockout(ofHours(2)).build();
    Charge good = attempt(policy);
    at(60);
    attempt(policy).keep();
    assertThat(look(policy, ALICE).retryAfter()).isEqualTo(ofHours(2));
    good.refund();
    assertThat(attempt(policy).allowed()).isTrue();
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

  @ParameterizedTest
  @ValueSource(strings = {"1/h", "1/h burst 1", "1/calendar-day"})
  void resetOfOwnerGivesEachOfItsKeysTheWholeAllowance(String limit) {
    Policy policy = limit(limit).lockout(ofMinutes(1)).build();
    Key home = new Key(Key.Kind.of("user + ip"), "alice 192.0.2.1", "alice");
    charge(policy, home, 1);
    store.reset(policy, ALICE);
    at(600);
    assertThat(look(policy, home).remaining()).isEqualTo(1);
    assertThat(charge(policy, home, 1).allowed()).isTrue();
    at(1_200);
    assertThat(charge(policy, home, 1).allowed()).isFalse();
  }

  @Test
  void costThatDoesNotDivideTheLimitStillEndsInLockout() {
    Policy policy = limit("5/2s").lockout(ofMinutes(30)).build();
    attempt(policy, 2).keep();
    attempt(policy, 2).keep();
    assertThat(attempt(policy, 2).retryAfter()).isEqualTo(ofMinutes(30));
  }

  @ParameterizedTest
  @CsvSource({"5/15m, 30", "5/15m burst 5, 30", "5/calendar-day, 30", "5/15m, 0"})
  void refusalThatOnlyUnsettledChargesCauseIsToldToRetrySoon(String limit, int lockoutMinutes) {
    Policy policy = limit(limit).lockout(ofMinutes(lockoutMinutes)).build();
    List<Charge> logins = Stream.generate(() -> attempt(policy)).limit(10).toList();
    assertThat(logins.subList(5, 10)).extracting(Charge::retryAfter).containsOnly(ofSeconds(1));
    at(0.3);
    logins.forEach(Charge::refund);
    assertThat(attempt(policy).allowed()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"5/s", "1/s burst 5"})
  void slowSuccessesAndOneFailureEarnNoLockout(String limit) {
    Policy policy = limit(limit).lockout(ofMinutes(30)).build();
    List<Charge> slow = Stream.generate(() -> attempt(policy)).limit(4).toList();
    attempt(policy).keep();
    assertThat(look(policy, ALICE).retryAfter()).isEqualTo(ofSeconds(1));
    at(1.2);
    slow.forEach(Charge::refund);
    assertThat(attempt(policy).allowed()).isTrue();
  }

  @Test
  void chargeThatIsNeverSettledPutsOffNoLockoutForLong() {
    Policy policy = limit("2/h").lockout(ofHours(2)).build();
    attempt(policy);
    attempt(policy).keep();
    at(60);
    assertThat(attempt(policy).retryAfter()).isEqualTo(ofHours(2));
  }

  @Test
  void lockoutIsNoLongerForClockThatStepsBack() {
    Policy policy = limit("1/s").lockout(ofMinutes(1)).build();
    assertThat(verdicts(policy, 2)).isEqualTo("AD");
    at(-3_600);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofMinutes(1));
    at(-3_540);
    assertThat(charge(policy).allowed()).isTrue();
  }
}
