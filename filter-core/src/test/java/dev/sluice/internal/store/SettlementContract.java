package dev.sluice.internal.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Usage;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What every store must do about final costs, large counts, bans and usage.
public abstract class SettlementContract extends ChangeContract {
  @ParameterizedTest
  @ValueSource(strings = {"100/min", "100/min burst 100", "100/calendar-minute"})
  void finalCostReplacesTheFirstOnce(String limit) {
    Policy policy = limit(limit).build();
    Charge cheaper = charge(policy, ALICE, 50);
    Charge dearer = charge(policy, ALICE, 10);
    cheaper.settle(5);
    dearer.keep();
    dearer.settle(30);
    dearer.refund();
    assertThat(look(policy, ALICE).remaining()).isEqualTo(65);
  }

  @ParameterizedTest
  @CsvSource({
    "100/min, 180, 240",
    "100/min burst 100, 150.6, 210",
    "100/calendar-minute, 180, 240"
  })
  void keyInDebtIsRefusedUntilItHasPaid(String limit, double freeAt, int wholeAt) {
    Policy policy = limit(limit).build();
    Charge one = charge(policy);
    Charge other = charge(policy);
    one.settle(150);
    other.settle(200);
    assertThat(store.usage(policy, ALICE))
        .containsExactly(new Usage(limit, 100, 350, 0, ofSeconds(wholeAt)));
    for (double second : new double[] {0, 61, 130, freeAt - 0.001}) {
      at(second);
      Charge refused = charge(policy);
      assertThat(refused.remaining()).isZero();
      assertThat(refused.retryAfter()).isEqualTo(ofMillis(Math.round((freeAt - second) * 1e3)));
    }
    at(freeAt);
    assertThat(charge(policy).allowed()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"100/min", "100/min burst 100", "100/calendar-minute"})
  void overdrawingEveryRequestGainsNothingInTheLongRun(String limit) {
    Policy policy = limit(limit).build();
    long served = 0;
    for (int second = 0; second < 1_200; second += 7) {
      at(second);
      Charge charge = charge(policy, ALICE, 0);
      charge.settle(90);
      served += charge.allowed() ? 90 : 0;
    }
    assertThat(served).isBetween(1_900L, 2_190L);
  }

  @Test
  void smallDebtIsPaidByTheFirstHitsThatLeaveTheWindow() {
    Policy policy = limit("100/min").build();
    charge(policy, ALICE, 50);
    at(30);
    charge(policy).settle(60);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofSeconds(30));
    at(60);
    assertThat(look(policy, ALICE).remaining()).isEqualTo(40);
  }

  @Test
  void debtOfMonthsEndsWithOneOfThem() {
    Policy policy = limit("100/calendar-month").build();
    charge(policy).settle(530);
    Instant june = Instant.parse("2031-06-01T00:00:00Z");
    assertThat(charge(policy).retryAfter()).isEqualTo(Duration.between(START, june));
    clock.set(nanos(june));
    assertThat(look(policy, ALICE).remaining()).isEqualTo(70);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/min", "/calendar-minute"})
  void loweredLimitMakesNoDebt(String period) {
    charge(limit("1000" + period).build()).settle(1_003);
    Policy lowered = limit("10" + period).build();
    at(60);
    assertThat(look(lowered, ALICE).remaining()).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/min", "2/min burst 2", "2/min burst 2 delay 2", "2/calendar-day"})
  void costOfZeroTakesNothing(String limit) {
    Policy policy = limit(limit).build();
    assertThat(charge(policy, ALICE, 0).remaining()).isEqualTo(2);
    assertThat(store.reset(policy, ALICE)).isFalse();
    charge(policy, ALICE, 2);
    Charge free = charge(policy, ALICE, 0);
    assertThat(free.allowed()).isTrue();
    assertThat(free.delay()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/366d", "/366d burst 1000000000000", "/calendar-year"})
  void largestCountIsExact(String period) {
    Policy policy = limit(Charge.MAX_COST + period).build();
    Charge most = charge(policy, ALICE, Charge.MAX_COST - 1);
    assertThat(verdicts(policy, 2)).isEqualTo("AD");
    most.settle(7);
    assertThat(look(policy, ALICE).remaining()).isEqualTo(Charge.MAX_COST - 8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"9/366d", "9/366d burst 9", "9/calendar-year"})
  void largestDebtOverflowsNothing(String limit) {
    Policy policy = limit(limit).build();
    hitsAt(policy, 0, 0, 0, 0, 0, 0).forEach(hit -> hit.settle(Charge.MAX_COST));
    assertThat(store.usage(policy, ALICE).getFirst().used()).isEqualTo((1L << 42) - 1);
    assertThat(charge(policy).retryAfter()).isBetween(ofDays(36_000), ofDays(37_300));
  }

  @Test
  void delayLetsSoManyGoAtOnceAndPacesTheRest() {
    Policy policy = limit("10/s burst 6 delay 3").build();
    assertThat(Stream.generate(() -> charge(policy).delay().toMillis()).limit(6))
        .containsExactly(0L, 0L, 0L, 100L, 200L, 300L);
    assertThat(charge(policy).allowed()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "calendar-month from 17, 2031-01-17, 2031-02-17",
    "calendar-month from 31, 2031-01-31, 2031-02-28",
    "calendar-year, 2032-01-01, 2033-01-01"
  })
  void quotaRenewsOnItsOwnDay(String period, String first, String second) {
    Policy policy = limit("1/" + period).build();
    for (String day : List.of(first, second)) {
      assertThat(charge(policy).allowed()).isTrue();
      clock.addAndGet(charge(policy).retryAfter().toNanos());
      assertThat(clock.get()).isEqualTo(nanos(Instant.parse(day + "T00:00:00Z")));
    }
  }

  @Test
  void forgivenSuccessClearsTheFailuresBeforeIt() {
    Policy policy = limit("5/15m").lockout(ofMinutes(30)).build();
    for (char outcome : "bbbbgbgbbbbb".toCharArray()) {
      Charge login = attempt(policy);
      assertThat(login.allowed()).isTrue();
      if (outcome == 'g') {
        login.forgive();
      }
      login.keep();
    }
    attempt(policy).forgive();
    assertThat(attempt(policy).retryAfter()).isEqualTo(ofMinutes(30));
  }

  @ParameterizedTest
  @CsvSource({"10/min, 60, 180", "10/min burst 10, 12, 132", "10/calendar-minute, 60, 180"})
  void lookForLineTellsWhenAllOfItCouldBeServed(String limit, long shortLine, long longLine) {
    Policy policy = limit(limit).build();
    charge(policy, ALICE, 4);
    List<Charge> looks =
        Stream.of(6, 8, 28).map(units -> Charge.forLine(policy, ALICE, units)).toList();
    looks.forEach(store::look);
    assertThat(looks)
        .extracting(Charge::retryAfter)
        .containsExactly(Duration.ZERO, ofSeconds(shortLine), ofSeconds(longLine));
  }

  @Test
  void banHoldsUntilItsEndOrReset() {
    Policy policy = limit("5/min").lockout(ofMinutes(1)).build();
    Charge earlier = charge(policy);
    store.ban(policy, ALICE, ofHours(2));
    store.ban(policy, BOB, ofHours(2));
    earlier.refund();
    at(3_600);
    assertThat(charge(policy).retryAfter()).isEqualTo(ofHours(1));
    assertThat(List.of(store.reset(policy, BOB), store.reset(policy, BOB)))
        .containsExactly(true, false);
    assertThat(charge(policy, BOB, 1).allowed()).isTrue();
    at(7_200);
    assertThat(charge(policy).allowed()).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.ban(limit("5/min").build(), ALICE, ofHours(1)))
        .withMessageContaining("has no lockout");
  }

  @Test
  void usageTellsOfEachLimitAndDecisionOfTheTightest() {
    Policy policy = limit("1/s burst 10, 5/min, 100/calendar-day").build();
    assertThat(charge(policy, ALICE, 3).limitText()).isEqualTo("5/min");
    at(1);
    assertThat(store.usage(policy, ALICE))
        .containsExactly(
            new Usage("1/s burst 10", 10, 2, 8, ofSeconds(2)),
            new Usage("5/min", 5, 3, 2, ofSeconds(59)),
            new Usage("100/calendar-day", 100, 3, 97, ofHours(14).minusSeconds(1)));
    assertThat(store.reset(policy, ALICE)).isTrue();
  }
}
