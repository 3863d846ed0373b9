package dev.sluice.cli.replay;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Rehearsal.RuleOutline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/// What one rule does in a replay.
final class RuleTally {
  private static final int MOST_REFUSED = 10;
  private static final Comparator<Report.RefusedClient> MOST_REFUSED_FIRST =
      Comparator.comparingLong(Report.RefusedClient::refused)
          .reversed()
          .thenComparing(Report.RefusedClient::client)
          .thenComparing(Report.RefusedClient::address)
          // Long keys may be shown alike, and the report must be the same each time.
          .thenComparing(Report.RefusedClient::toString);
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  // Below this, rounding times to the second can change a count by over a tenth.
  private static final long COARSE_NANOS = 10 * SECOND;

  final List<Demand> demands = new ArrayList<>();
  final long lockoutSeconds;

  private final RuleOutline rule;

  // By the first limit. Two plans may have equal limits, and each is sized for its own clients.
  private final IdentityHashMap<Limit, Plan> planOf = new IdentityHashMap<>();
  private final Plan unmeasured;
  private final List<Report.RefusedClient> mostRefused = new ArrayList<>();
  private long matched;
  private long refused;
  private long delayed;
  private long clientCount;
  private long clientsRefused;
  private long busiest;

  /// Adds the rule's plans to those of the other rules.
  RuleTally(RuleOutline rule, List<Plan> plans) {
    this.rule = rule;
    this.lockoutSeconds = Math.ceilDiv(rule.lockout().toNanos(), SECOND);
    this.unmeasured = new Plan(plans.size(), this, 0, 0);
    plans.add(unmeasured);
    rule.plans()
        .forEach((name, limits) -> {
          if (!limits.isEmpty()) {
            plans.add(new Plan(plans.size(), this, demands.size(), demands.size() + limits.size()));
            planOf.put(limits.getFirst(), plans.getLast());
            limits.forEach(limit -> demands.add(new Demand(rule, name, limit)));
          }
        });
  }

  Plan planOf(Charge charge) {
    return planOf.getOrDefault(charge.policy().limits().get(0), unmeasured);
  }

  /// Counts a charge of a request, which `passed` unless some rule refused it.
  void add(Charge charge, boolean passed) {
    matched++;
    refused += charge.refused() ? 1 : 0;
    delayed += passed && charge.delayNanos() > 0 ? 1 : 0;
  }

  /// Counts a client whose last request has been measured.
  void count(Client client) {
    clientCount++;
    busiest = Math.max(busiest, client.requests);
    for (int i = 0; i < demands.size(); i++) {
      Demand.Use use = client.uses[i];
      if (use != null) {
        demands.get(i).count(use);
      }
    }
    Refusals refusals = client.refusals;
    if (refusals == null) {
      return;
    }
    clientsRefused++;
    if (mostRefused.size() < MOST_REFUSED || refusals.count() >= mostRefused.getLast().refused()) {
      mostRefused.add(refusals.report(client.requests));
      mostRefused.sort(MOST_REFUSED_FIRST);
      if (mostRefused.size() > MOST_REFUSED) {
        mostRefused.removeLast();
      }
    }
  }

  /// Sums up.
  ///
  /// @param evictions the counts that the engine forgot for lack of memory
  /// @param sawUser whether any line named a user
  Report.Rule report(boolean dryRun, long evictions, boolean sawUser) {
    return new Report.Rule(
        rule.name(),
        rule.limits(),
        rule.key(),
        dryRun,
        matched,
        refused,
        delayed,
        clientCount,
        clientsRefused,
        demands.stream().filter(Demand::hasClients).map(Demand::report).toList(),
        List.copyOf(mostRefused),
        notes(evictions, sawUser));
  }

  private List<String> notes(long evictions, boolean sawUser) {
    List<String> notes = new ArrayList<>();
    rule.plans().values().stream()
        .flatMap(List::stream)
        .filter(limit -> limit.spanNanos(0) < COARSE_NANOS)
        .map(limit -> "One-second timestamps are too coarse for " + limit.text())
        .distinct()
        .forEach(it ->
            notes.add(it + ": a second's requests arrive at once, so its figures are rough."));
    if (rule.limitsInFlight()) {
      notes.add("Its limit on requests at once is not replayed: the log holds no durations.");
    }
    if (rule.excludesFiles()) {
      notes.add(
          "The log holds no content types, so a 2xx or 304 for an excluded ending counts as a real file.");
    }
    if (rule.sources().contains("user") && !sawUser) {
      notes.add("It reads the user, and no line of the log names one.");
    }
    if (rule.key().equals("ip") && matched >= 100 && busiest * 10 > matched * 9) {
      notes.add(
          "One address sent over 90% of its requests. If that is your proxy, log X-Forwarded-For and set trusted-proxies.");
    }
    if (evictions > 0) {
      notes.add(
          "%d live counts did not fit max-memory, so the figures may be too low. Raise that, and the heap."
              .formatted(evictions));
    }
    return notes;
  }
}
