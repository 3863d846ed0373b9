package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Probe;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/// Requests that a leaky bucket holds until their turn.
public interface WaitingCases extends Cases {
  @Test
  default void aLeakyBucketHoldsEachRequestUntilItsTurnAndRefusesWhenFull() throws Exception {
    deploy("algorithm = leaky-bucket", "limit = 10/s burst 3, 10000/day");
    assertThat(app().status("/x")).isEqualTo(200);
    long start = System.nanoTime();
    assertThat(app().statuses(3, "/x")).containsExactly(200, 200, 429);
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(300));
    assertThat(app().status("/x", "X-User", "intruder")).isEqualTo(429);
    Probe.at(0.1);
    assertThat(app().status("/x", "X-User", "intruder"))
        .as("authentication still runs after the wait")
        .isEqualTo(401);
  }
}
