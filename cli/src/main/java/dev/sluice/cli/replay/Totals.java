package dev.sluice.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.log.Format;
import dev.sluice.cli.log.Skipped;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.Rehearsal.RuleOutline;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/// Counts the requests of a replay, as they are decided.
final class Totals implements Closeable {
  private final Rehearsal rehearsal;
  private final Format needed;
  private final Map<String, RuleTally> tallies = new HashMap<>();
  private final Gauges gauges;
  private final Timeline timeline = new Timeline();
  private long first = -1;
  private long last;
  private long requests;
  private long refused;
  private long outside;
  private long shortLines;
  private boolean sawUser;
  private boolean sawOptions;

  /// `needed` is the first format that holds all that the rules read.
  Totals(Rehearsal rehearsal, Format needed, long heapBytes) {
    this.rehearsal = rehearsal;
    this.needed = needed;
    List<RuleOutline> rules = rehearsal.rules();
    long clientBytes = heapBytes / 12 / Math.max(1, rules.size());
    this.gauges = new Gauges(heapBytes);
    rules.forEach(rule -> tallies.put(rule.name(), new RuleTally(rule, clientBytes, gauges)));
  }

  void add(List<Played> batch) {
    for (Played played : batch) {
      add(played);
    }
    gauges.sweepIfGrown(TimeUnit.SECONDS.toNanos(last));
  }

  private void add(Played played) {
    last = played.second();
    first = first < 0 ? last : first;
    requests++;
    LoggedExchange exchange = played.exchange();
    outside += exchange == null ? 1 : 0;
    boolean passed = exchange == null || tally(exchange, played.steps());
    refused += passed ? 0 : 1;
    timeline.add(last, !passed);
  }

  private boolean tally(LoggedExchange exchange, List<Rehearsal.Step> steps) {
    sawUser |= exchange.user() != null;
    shortLines += exchange.line().format().covers(needed) ? 0 : 1;
    sawOptions |= !steps.isEmpty() && exchange.method().equals("OPTIONS");
    boolean passed = true;
    for (int i = 0; i < steps.size(); i++) {
      passed &= !steps.get(i).charge().refused();
    }
    for (int i = 0; i < steps.size(); i++) {
      tallyOf(steps.get(i).charge().rule())
          .add(steps.get(i), last, passed, exchange.path(), () -> rehearsal.clientOf(exchange));
    }
    return passed;
  }

  private RuleTally tallyOf(String rule) {
    return requireNonNull(tallies.get(rule));
  }

  /// Sums up a rule, once.
  Report.Rule report(RuleOutline written, long evictions) throws IOException {
    return tallyOf(written.name()).report(written.dryRun(), evictions, sawUser);
  }

  Report report(
      List<Report.Rule> rules,
      List<Report.NotReplayed> notReplayed,
      List<String> otherNotes,
      Skipped skipped) {
    List<String> notes = new ArrayList<>(otherNotes);
    if (outside == requests) {
      notes.add("No request reached the application; check --context-path.");
    }
    if (shortLines > 0) {
      notes.add("Lines that lack a header which the rules read: " + shortLines + ".");
    }
    if (sawOptions) {
      notes.add(
          "The log does not tell a CORS preflight from another OPTIONS request, so the rules count both.");
    }
    return new Report(
        requests,
        skipped.count(),
        refused,
        outside,
        Instant.ofEpochSecond(first),
        Instant.ofEpochSecond(last),
        rules,
        notReplayed,
        notes,
        skipped.examples(),
        timeline.report());
  }

  @Override
  public void close() throws IOException {
    for (RuleTally tally : tallies.values()) {
      tally.clients.close();
    }
  }
}
