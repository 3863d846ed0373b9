package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Connections;
import dev.sluice.examples.harness.Probe;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(strings = {"203.0.113.7", "203.0.113.8"})
  default void clientsThatFillTheWaitingPlacesGiveOneUpToAnother(String second) throws Exception {
    deploy(
        "max-waiting = 4",
        PROXY,
        "rule.slow.path = /slow",
        "rule.slow.key = header:X-Key",
        "rule.slow.algorithm = leaky-bucket",
        "rule.slow.limit = 1/15s burst 3",
        "rule.quick.path = /quick",
        "rule.quick.algorithm = leaky-bucket",
        "rule.quick.limit = 20/s burst 3");
    try (Connections a = new Connections(4, app(), "/slow", XFF + ": 203.0.113.7", "X-Key: a");
        Connections b = new Connections(4, app(), "/slow", XFF + ": " + second, "X-Key: b")) {
      // Of each four, one passes and one finds the bucket full, so the other two wait.
      assertThat(a.nextAnswers(2)).containsExactlyInAnyOrder(200, 429);
      assertThat(b.nextAnswers(2)).containsExactlyInAnyOrder(200, 429);
    }
    assertThat(app().statuses(2, "/quick", XFF, "198.51.100.1")).containsOnly(200);
  }

  @Test
  default void aBurstMayBeLargerThanTheWaitingPlaces() throws Exception {
    deploy("algorithm = leaky-bucket", "limit = 100/s burst 500", "max-waiting = 4");
    assertThat(app().statuses(3, "/x")).containsOnly(200);
  }
}
