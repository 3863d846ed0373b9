package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Connections;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @Test
  default void aLockoutBeginsThoughTheLimitIsNoMultipleOfTheCost() throws Exception {
    deploy("limit = 5/2s", "cost = 2", "refund = 2xx", "lockout = 30m");
    assertThat(app().statuses(2, "/x?status=401")).containsOnly(401);
    awaitEnded(2);
    app().get("/x?status=401").then().statusCode(429).header(RETRY_AFTER, "1800");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sliding-window", "token-bucket"})
  default void theEndOfAShortLockoutClearsNothing(String algorithm) throws Exception {
    deploy("limit = 5/h", "lockout = 1m", "algorithm = " + algorithm);
    // Until just before a bucket has refilled one.
    for (int seconds = 0; seconds < 720; seconds += 10) {
      Probe.at(seconds);
      assertThat(app().raw("GET", "/x")).as("at %d s", seconds).isEqualTo(seconds < 50 ? 200 : 429);
    }
  }

  @Test
  default void slowSuccessesEarnNoLockout() throws Exception {
    deploy("limit = 5/s", "refund = 2xx", "lockout = 30m");
    try (Connections slow = new Connections(4, app(), "/x?do=hold")) {
      awaitHeld(4);
      assertThat(settledStatus("GET", "/x?status=404")).isEqualTo(404);
      Probe.at(1.2);
      Probe.release();
      assertThat(slow.nextAnswers(4)).containsOnly(200);
      awaitEnded(5);
    }
    assertThat(app().status("/x")).isEqualTo(200);
  }

  @Test
  default void aRefundReturnsNothingThatHasAlreadyRefilled() throws Exception {
    deploy("limit = 1/s burst 10", "cost = 10", "refund = 5xx");
    var slow = app().send("/x?do=hold&status=503");
    awaitHeld(1);
    assertThat(getAt(10).statusCode()).isEqualTo(200);
    Probe.release();
    assertThat(slow.get().statusCode()).isEqualTo(503);
    awaitEnded(2);
    assertThat(app().status("/x")).isEqualTo(429);
  }
}
