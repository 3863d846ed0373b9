package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Probe;
import org.junit.jupiter.api.Test;

/// Charges that the application makes from code.
public interface ChargeCases extends Cases {

  @Test
  default void aDryRunThatWouldRefuseAsksForNoWait() throws Exception {
    deploy("rule.code.path = none", "rule.code.limit = 1/min", "rule.code.mode = dry-run");
    app().get("/x?do=charge");
    assertThat(app().get("/x?do=charge").asString()).isEqualTo("allowed, 0 left, retry after 0 s");
  }

  @Test
  default void aChargeAfterTheResponseKeepsItsPlanAndTouchesNoOtherResponse() throws Exception {
    deploy(
        "rule.code.path = none",
        "rule.code.key = user",
        "rule.code.limit = 2/min",
        "rule.code.plan = role:pro",
        "rule.code.limit.pro = 5/min");
    app().get("/x?do=keep", "X-User", "ann", "X-Role", "pro").then().statusCode(200);
    awaitEnded(1);
    // A container serves the next request with the objects of the last.
    var next = app().send("/x?do=hold");
    awaitHeld(1);
    assertThat(Probe.LATE_CHARGE.get().get()).isEqualTo("allowed, 4 left, retry after 0 s");
    Probe.release();
    assertThat(next.get().headers().allValues(LIMIT)).isEmpty();
  }
}
