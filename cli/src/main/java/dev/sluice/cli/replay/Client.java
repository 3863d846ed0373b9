package dev.sluice.cli.replay;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// What one value of a rule's key has done.
final class Client {
  final RuleTally rule;

  /// One for each of the rule's demands; null for a plan that the client never had.
  final Demand.@Nullable Use[] uses;

  long requests;
  @Nullable Refusals refusals;

  // The second of the last charge that was not refunded.
  private long keptAt = Long.MIN_VALUE;

  Client(RuleTally rule) {
    this.rule = rule;
    this.uses = new Demand.Use[rule.demands.size()];
  }

  /// Measures a request that is no earlier than the one before.
  void ask(Plan plan, long second, long cost, boolean refunded) {
    requests++;
    boolean inLockoutTime = keptAt > second - rule.lockoutSeconds;
    keptAt = refunded ? keptAt : second;
    for (int i = plan.from(); i < plan.to(); i++) {
      Demand.Use use = uses[i];
      if (use == null) {
        use = uses[i] = rule.demands.get(i).newUse();
      }
      use.add(TimeUnit.SECONDS.toNanos(second), cost, refunded, inLockoutTime);
    }
  }

  /// `first` is given at least with the first refusal.
  void refuse(String path, @Nullable Refusals first) {
    refusals = refusals != null ? refusals : requireNonNull(first);
    refusals.add(path);
  }
}
