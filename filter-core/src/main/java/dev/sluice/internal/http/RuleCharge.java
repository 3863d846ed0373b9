package dev.sluice.internal.http;

import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.StoreException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rule's charge on a request, and the decision that the application sees. */
final class RuleCharge implements Consumer<StoreException> {
  final Charge it;
  final Rule source;
  final Gate gate;
  private final Tally tally;

  RuleCharge(Gate gate, Rule source, Tally tally, Policy policy, Key key, long cost) {
    this.it = new Charge(policy, key, cost, this);
    this.gate = gate;
    this.source = source;
    this.tally = tally;
  }

  boolean isTighterThan(@Nullable RuleCharge other) {
    return other == null || it.isTighterThan(other.it);
  }

  /** Counts this charge, given whether the request as a whole passed. */
  void report(boolean passed) {
    if (it.refused()) {
      report(it.policy().dryRun() ? Outcome.WOULD_REFUSE : Outcome.REFUSED);
    } else if (passed) {
      report(it.delayNanos() > 0 ? Outcome.DELAYED : Outcome.ALLOWED);
    }
  }

  private void report(Outcome outcome) {
    gate.monitor().decided(tally, outcome, it);
  }

  /** Whether a client may be told of this charge: it is enforced, and a limit answered. */
  boolean isVisible() {
    return !it.policy().dryRun() && it.decidingLimit() != null;
  }

  @Override
  public void accept(StoreException failure) {
    gate.monitor().storeFailed(it.rule(), failure);
  }
}
