package dev.sluice.internal.engine;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Outcome;

/// A charge, and the rule that made it.
record RuleCharge(ActiveRule rule, Charge charge) {
  /// Refunds or keeps the charge, by how its request ended.
  void settle(Outcome outcome, boolean free) {
    if (free || rule.rule.counting().refunded().get(Math.max(0, outcome.status()))) {
      charge.refund();
    } else {
      charge.keep();
    }
  }
}
