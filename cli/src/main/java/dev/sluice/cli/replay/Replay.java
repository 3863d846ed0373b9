package dev.sluice.cli.replay;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.cli.log.Format;
import dev.sluice.cli.log.Line;
import dev.sluice.cli.log.Logs;
import dev.sluice.jmx.RateLimitsMXBean.RuleCounts;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.Rehearsal.RuleOutline;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Plays the requests of some logs to the rules, on the logs' clock.
public final class Replay implements Closeable {
  private static final String HEADER = "header:";
  private static final Pattern IN_EVERY_LOG =
      Pattern.compile("ip|global|user|method|by path|path(:.*)?|query:.*");

  private final Logs logs;
  private final Function<String, @Nullable String> route;
  private final List<RuleOutline> replayed = new ArrayList<>();
  private final List<Report.NotReplayed> notReplayed = new ArrayList<>();
  private final Rehearsal rehearsal;
  private final Totals totals;
  private final Clients clients;
  // The second of the latest request that was decided.
  private long second;

  /// Prepares a replay.
  ///
  /// @param route gives the path that the rules see for a logged one, or null if they see none
  public Replay(Rehearsal written, Logs logs, Function<String, @Nullable String> route) {
    this(written, logs, route, Runtime.getRuntime().maxMemory());
  }

  Replay(Rehearsal written, Logs logs, Function<String, @Nullable String> route, long heapBytes) {
    this.logs = logs;
    this.route = route;
    Format format = logs.format();
    for (RuleOutline rule : written.rules()) {
      String reason = whyNotReplayed(rule, format);
      if (reason == null) {
        replayed.add(rule);
      } else {
        notReplayed.add(new Report.NotReplayed(rule.name(), reason));
      }
    }
    this.rehearsal = written.enforcing(replayed.stream().map(RuleOutline::name).collect(toSet()));
    List<String> sources = replayed.stream().flatMap(it -> it.sources().stream()).toList();
    Set<@Nullable Format> read = sources.stream().map(Replay::holding).collect(toSet());
    Format needed =
        read.contains(Format.FORWARDED)
            ? Format.FORWARDED
            : read.contains(Format.COMBINED) ? Format.COMBINED : Format.COMMON;
    this.totals = new Totals(rehearsal.rules(), needed);
    this.clients = new Clients(rehearsal, totals.plans, heapBytes);
    logs.keep(
        sources.stream().anyMatch(source -> source.startsWith("query:")),
        read.contains(Format.COMBINED));
  }

  /// The first format that holds a source, or null if none does.
  private static @Nullable Format holding(String source) {
    if (source.startsWith(HEADER)) {
      return Format.holding(source.substring(HEADER.length()));
    }
    return IN_EVERY_LOG.matcher(source).matches() ? Format.COMMON : null;
  }

  private static @Nullable String whyNotReplayed(RuleOutline rule, Format format) {
    String missing =
        rule.sources().stream()
            .filter(source -> Stream.ofNullable(holding(source)).noneMatch(format::covers))
            .collect(joining(", "));
    if (rule.paths().isEmpty()) {
      return "only annotations and code reach it";
    } else if (!missing.isEmpty()) {
      return "the log does not hold " + missing;
    } else if (rule.limitsInFlight() && rule.plans().values().stream().allMatch(List::isEmpty)) {
      return "it limits requests at once, and the log holds no durations";
    }
    return null;
  }

  /// Plays every request, and sums up.
  ///
  /// @param warnings the engine's, which are read when the last request has been played
  /// @param measuring hears, on any thread, what share of the clients has been measured after that
  public Report run(List<String> warnings, DoubleConsumer measuring) throws InterruptedException {
    new Relay<>(logs::next, this::decide, clients::add).run();
    clients.measure(measuring);
    List<RuleCounts> counts = rehearsal.management().getRules();
    List<Report.Rule> rules = new ArrayList<>();
    for (int i = 0; i < replayed.size(); i++) {
      rules.add(totals.report(replayed.get(i), counts.get(i).evictions()));
    }
    List<String> notes = logs.notes();
    notes.addAll(warnings);
    return totals.report(rules, notReplayed, notes, logs.skipped());
  }

  private List<Note> decide(List<Line.Request> lines) {
    List<Note> notes = new ArrayList<>(lines.size());
    for (Line.Request line : lines) {
      decide(line, notes);
    }
    return notes;
  }

  private void decide(Line.Request line, List<Note> notes) {
    second = Math.max(second, line.second());
    String path = route.apply(line.path());
    if (path == null) {
      totals.addOutside(second);
      return;
    }
    LoggedExchange exchange = new LoggedExchange(line, path);
    long now = TimeUnit.SECONDS.toNanos(second);
    totals.add(
        second,
        exchange,
        rehearsal.play(now, exchange, exchange.response(), exchange.outcome()),
        notes);
  }

  @Override
  public void close() throws IOException {
    clients.close();
  }
}
