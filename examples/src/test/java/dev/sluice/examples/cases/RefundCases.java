package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import org.junit.jupiter.api.Test;

/// What depends on how a request ends: refunds and lockouts.
public interface RefundCases extends Cases {
  @Test
  default void failedAuthenticationCountsAgainstTheAddressRule() throws Exception {
    deploy("rule.guard.limit = 4/min", "rule.each.limit = 1/min", "rule.each.key = user");
    assertThat(app().statuses(2, "/x", "X-User", "ann")).containsExactly(200, 429);
    assertThat(app().statuses(3, "/x", "X-User", "intruder")).containsExactly(401, 401, 429);
  }

  @Test
  default void refundedRequestsCostNothingAndParallelFailuresCannotSlipIn() throws Exception {
    deploy("limit = 3/15m", "refund = 2xx");
    assertThat(app().statuses(10, "/x")).containsOnly(200);
    awaitEnded(10);
    Probe.HANDLED.set(0);
    assertThat(Running.inParallel(20, i -> app().request("/x?status=401"))).containsOnly(401, 429);
    assertThat(Probe.HANDLED).hasValue(3);
  }

  @Test
  default void anExceptionIsRefundedAsA500() throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    for (int i = 1; i <= 3; i++) {
      assertThat(app().status("/x?do=throw")).isEqualTo(500);
      awaitEnded(i);
    }
    assertThat(app().statuses(2, "/x")).containsExactly(200, 429);
  }

  @Test
  default void aLockoutIsNotExtendedByRequestsDuringIt() throws Exception {
    deploy("limit = 3/min", "lockout = 15m");
    assertThat(app().statuses(3, "/x")).containsOnly(200);
    assertThat(getAt(0).header(RETRY_AFTER)).isEqualTo("900");
    assertThat(getAt(120).header(RETRY_AFTER)).isEqualTo("780");
    getAt(901).then().statusCode(200).header(REMAINING, "2");
  }
}
