package dev.sluice.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.OnStoreFailure;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChargeTest {
  private static final Policy POLICY = policy("9/s", 100);

  private static Policy policy(String limits, int slices) {
    return new Policy(
        "rule", Limit.parse(limits, null, slices, ZoneOffset.UTC), 0, false, OnStoreFailure.LOCAL);
  }

  @Test
  void policiesCompareByWhatTheyMean() {
    Policy policy = policy("900/min, 5/s burst 9", 100);
    Policy same = policy("900 per 60s,5/sec burst=9", 100);
    assertThat(policy).isEqualTo(same).hasSameHashCodeAs(same);
    assertThat(policy).isNotEqualTo(policy("900/min, 5/s burst 9", 10));
    assertThat(policy).isNotEqualTo(policy("900/min, 5/s burst 8", 100));
  }

  private static Charge answered(long wait, long remaining, long reset) {
    Charge charge = new Charge(POLICY, new Key(Key.GLOBAL, ""), 1);
    charge.answer(POLICY.longest(), remaining, wait, reset, 0);
    return charge;
  }

  @Test
  void theTightestHasTheLongestWaitThenTheLeastLeftThenTheLatestReset() {
    List<Charge> tighterAndTighter =
        List.of(
            answered(0, 5, 9),
            answered(0, 4, 1),
            answered(0, 4, 2),
            answered(1, 0, 9),
            answered(2, 8, 1));
    for (int a = 0; a < tighterAndTighter.size(); a++) {
      assertThat(tighterAndTighter.get(a).isTighterThan(null)).isTrue();
      for (int b = 0; b < tighterAndTighter.size(); b++) {
        assertThat(tighterAndTighter.get(a).isTighterThan(tighterAndTighter.get(b)))
            .as("%d against %d", a, b)
            .isEqualTo(a > b);
      }
    }
  }
}
