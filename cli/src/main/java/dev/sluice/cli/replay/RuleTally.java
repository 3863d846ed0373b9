package dev.sluice.cli.replay;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.Rehearsal.RuleOutline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// What one rule does in a replay.
final class RuleTally {
  private static final int MOST_REFUSED = 10;
  private static final Comparator<Report.RefusedClient> MOST_REFUSED_FIRST =
      Comparator.comparingLong(Report.RefusedClient::refused)
          .reversed()
          .thenComparing(Report.RefusedClient::client)
          .thenComparing(Report.RefusedClient::address);
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  // Below this, rounding times to the second can change a count by over a tenth.
  private static final long COARSE_NANOS = 10 * SECOND;

  final Clients clients;

  private final RuleOutline rule;
  private final List<Demand> demands = new ArrayList<>();

  // Two plans may have equal limits, and each is sized for its own clients.
  private final IdentityHashMap<Limit, Demand> demandOf = new IdentityHashMap<>();
  private final long lockoutSeconds;
  private final List<Report.RefusedClient> mostRefused = new ArrayList<>();
  private long matched;
  private long refused;
  private long delayed;
  private long clientCount;
  private long clientsRefused;
  private long busiest;

  RuleTally(RuleOutline rule, long clientBytes, Gauges gauges) {
    this.rule = rule;
    for (Map.Entry<String, List<Limit>> plan : rule.plans().entrySet()) {
      for (Limit limit : plan.getValue()) {
        demands.add(new Demand(rule, plan.getKey(), limit, demands.size() * Demand.GAUGES, gauges));
        demandOf.put(limit, demands.getLast());
      }
    }
    this.lockoutSeconds = Math.ceilDiv(rule.lockout().toNanos(), SECOND);
    this.clients = new Clients(demands.size() * Demand.GAUGES, lockoutSeconds, clientBytes);
  }

  /// Counts a step of a request, which `passed` unless some rule refused it.
  void add(
      Rehearsal.Step step, long second, boolean passed, String path, Supplier<String> address) {
    Charge charge = step.charge();
    ClientTable client = clients.seek(step.clientHash(), second);
    matched++;
    client.countRequest();
    if (charge.refused()) {
      refused++;
      client.refuse(path, () -> new Refusals(charge.client(), address.get()));
    } else if (passed && charge.delayNanos() > 0) {
      delayed++;
    }
    boolean inLockoutTime = client.keptAfter(second - lockoutSeconds);
    if (lockoutSeconds > 0 && !step.refunded()) {
      client.noteKept(second);
    }
    List<Limit> limits = charge.policy().limits();
    for (int i = 0; i < limits.size(); i++) {
      Demand demand = demandOf.get(limits.get(i));
      if (demand != null) {
        demand.add(client, step, second * SECOND, inLockoutTime);
      }
    }
  }

  private void count(ClientTable client) {
    clientCount++;
    busiest = Math.max(busiest, client.requests());
    demands.forEach(demand -> demand.count(client));
    Refusals refusals = client.refusals();
    if (refusals == null) {
      return;
    }
    clientsRefused++;
    if (mostRefused.size() < MOST_REFUSED || refusals.count() >= mostRefused.getLast().refused()) {
      mostRefused.add(refusals.report(client.requests()));
      mostRefused.sort(MOST_REFUSED_FIRST);
      if (mostRefused.size() > MOST_REFUSED) {
        mostRefused.removeLast();
      }
    }
  }

  /// Sums up, once.
  ///
  /// @param evictions the counts that the engine forgot for lack of memory
  /// @param sawUser whether any line named a user
  Report.Rule report(boolean dryRun, long evictions, boolean sawUser) throws IOException {
    clients.drain(this::count);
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
    } else if (demands.stream().anyMatch(Demand::hasForgotten)) {
      notes.add(
          "The heap was too small to measure every live client, so the suggested limits may be too low. Give it more, as in java -Xmx4g -jar sluice.jar.");
    }
    return notes;
  }
}
