package dev.sluice.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.log.Format;
import dev.sluice.cli.log.Skipped;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.Rehearsal.RuleOutline;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Counts the requests of a replay, as they are decided.
final class Totals {
  final List<Plan> plans = new ArrayList<>();

  private final Format needed;
  private final Map<String, RuleTally> tallies = new HashMap<>();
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
  Totals(List<RuleOutline> rules, Format needed) {
    this.needed = needed;
    rules.forEach(rule -> tallies.put(rule.name(), new RuleTally(rule, plans)));
  }

  /// Counts a request that did not reach the application.
  void addOutside(long second) {
    outside++;
    add(second, true);
  }

  private void add(long second, boolean passed) {
    first = first < 0 ? second : first;
    last = second;
    requests++;
    refused += passed ? 0 : 1;
    timeline.add(second, !passed);
  }

  /// Counts a request that the rules have decided, and adds a note of each step.
  void add(long second, LoggedExchange exchange, List<Rehearsal.Step> steps, List<Note> notes) {
    sawUser |= exchange.user() != null;
    shortLines += exchange.line().format().covers(needed) ? 0 : 1;
    sawOptions |= !steps.isEmpty() && exchange.method().equals("OPTIONS");
    boolean passed = true;
    for (int i = 0; i < steps.size(); i++) {
      passed &= !steps.get(i).charge().refused();
    }
    for (int i = 0; i < steps.size(); i++) {
      Rehearsal.Step step = steps.get(i);
      Charge charge = step.charge();
      RuleTally rule = tallyOf(charge.rule());
      rule.add(charge, passed);
      Note.Refusal refusal = charge.refused() ? new Note.Refusal(charge, exchange) : null;
      notes.add(
          new Note(
              step.clientHash(),
              rule.planOf(charge),
              second,
              charge.cost(),
              step.refunded(),
              refusal));
    }
    add(second, passed);
  }

  private RuleTally tallyOf(String rule) {
    return requireNonNull(tallies.get(rule));
  }

  Report.Rule report(RuleOutline written, long evictions) {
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
}
