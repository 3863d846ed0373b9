package dev.sluice.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ClaimTest {
  private static final Meter METER = new Window(LimitSyntax.parse("9/s").get(0), 100);

  private static Claim answered(long wait, long remaining, long reset) {
    Claim claim = new Claim(1);
    claim.answer(METER, remaining, wait, reset, 0);
    return claim;
  }

  @Test
  void theTightestHasTheLongestWaitThenTheLeastLeftThenTheLatestReset() {
    List<Claim> tighterAndTighter =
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
