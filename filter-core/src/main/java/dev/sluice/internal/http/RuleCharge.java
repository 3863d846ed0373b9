package dev.sluice.internal.http;

import dev.sluice.Decision;
import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.store.Charge;
import dev.sluice.internal.store.Key;
import dev.sluice.internal.store.Policy;
import dev.sluice.internal.store.StoreException;

/** A rule's charge on a request, and the decision that the application sees. */
final class RuleCharge extends Charge implements Decision {
  final Rule source;
  final Gate gate;
  private final Tally tally;

  RuleCharge(Gate gate, Rule source, Tally tally, Policy policy, Key key, long cost) {
    super(policy, key, cost);
    this.gate = gate;
    this.source = source;
    this.tally = tally;
  }

  /** Counts this charge, given whether the request as a whole passed. */
  void report(boolean passed) {
    if (refused()) {
      report(policy().dryRun() ? Outcome.WOULD_REFUSE : Outcome.REFUSED);
    } else if (passed) {
      report(delayNanos() > 0 ? Outcome.DELAYED : Outcome.ALLOWED);
    }
  }

  private void report(Outcome outcome) {
    gate.monitor().decided(tally, outcome, this);
  }

  /** Whether a client may be told of this charge: it is enforced, and a limit answered. */
  boolean isVisible() {
    return !policy().dryRun() && meter() != null;
  }

  @Override
  protected void storeFailed(StoreException failure) {
    gate.monitor().storeFailed(rule(), failure);
  }
}
