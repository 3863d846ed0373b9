package dev.sluice.examples.app;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.examples.harness.Probe;

/// What the test application charges from code, whichever adapter it runs on.
public final class Charges {
  private Charges() {}

  /// A good login as the recipe makes it, whose password takes until the test releases it.
  public static Decision login(RequestLimits limits) {
    Decision attempt = limits.charge("login", "alice", limits.clientAddress());
    if (attempt.allowed()) {
      Probe.hold();
      attempt.forgive();
    }
    return attempt;
  }

  /// Charges the rule named code, and tells the decision.
  public static String charge(RequestLimits limits) {
    Decision decision = limits.charge("code", "ann");
    return "%s, %d left, retry after %d s"
        .formatted(
            decision.allowed() ? "allowed" : "refused",
            decision.remaining(),
            decision.retryAfter().toSeconds());
  }

  /// Leaves that charge for the test to make.
  public static void keep(RequestLimits limits) {
    Probe.LATE_CHARGE.set(() -> charge(limits));
  }
}
