package dev.sluice.cli.replay;

import static java.util.Objects.requireNonNull;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Plays the requests of some logs to the rules, on the logs' clock.
public final class Replay implements Closeable {
  private static final String HEADER = "header:";
  private static final Pattern IN_EVERY_LOG =
      Pattern.compile("ip|global|user|method|by path|path(:.*)?|query:.*");

  // A client and its share of the tables take some 200 bytes, and a path less.
  private static final int HEAP_BYTES_FOR_EACH_CLIENT = 1_500;

  /// @param exchange null if the request did not reach the application
  private record Played(
      long second, @Nullable LoggedExchange exchange, List<Rehearsal.Step> steps) {}

  private final Logs logs;
  private final Function<String, @Nullable String> route;
  private final List<RuleOutline> replayed = new ArrayList<>();
  private final List<Report.NotReplayed> notReplayed = new ArrayList<>();
  private final Rehearsal rehearsal;
  private final Format needed;
  private final Map<String, RuleTally> tallies = new HashMap<>();
  private final Timeline timeline = new Timeline();
  private long first = -1;
  // The seconds of the latest request that was decided, and of the one that is being counted.
  private long second;
  private long counting;
  private long requests;
  private long refused;
  private long outside;
  private long shortLines;
  private boolean sawUser;
  private boolean sawOptions;

  /// Prepares a replay.
  ///
  /// @param route gives the path that the rules see for a logged one, or null if they see none
  public Replay(Rehearsal written, Logs logs, Function<String, @Nullable String> route) {
    this(written, logs, route, Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_EACH_CLIENT);
  }

  Replay(Rehearsal written, Logs logs, Function<String, @Nullable String> route, long clients) {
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
    int room = Math.clamp(clients / Math.max(1, replayed.size()), 1, Integer.MAX_VALUE);
    rehearsal.rules().forEach(it -> tallies.put(it.name(), new RuleTally(it, this::nanos, room)));
    Set<@Nullable Format> read =
        replayed.stream()
            .flatMap(it -> it.sources().stream())
            .map(Replay::holding)
            .collect(toSet());
    this.needed =
        read.contains(Format.FORWARDED)
            ? Format.FORWARDED
            : read.contains(Format.COMBINED) ? Format.COMBINED : Format.COMMON;
    if (!read.contains(Format.COMBINED)) {
      logs.dropAgent();
    }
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

  private long nanos() {
    return TimeUnit.SECONDS.toNanos(counting);
  }

  /// Plays every request, and sums up.
  ///
  /// @param warnings the engine's, which are read when the last request has been played
  public Report run(List<String> warnings) throws IOException, InterruptedException {
    logs.forEach(this::play);
    List<RuleCounts> counts = rehearsal.management().getRules();
    List<Report.Rule> rules = new ArrayList<>();
    for (int i = 0; i < replayed.size(); i++) {
      RuleOutline rule = replayed.get(i);
      rules.add(tallyOf(rule.name()).report(rule.dryRun(), counts.get(i).evictions(), sawUser));
    }
    List<String> notes = logs.notes();
    notes.addAll(warnings);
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
        logs.skipped().count(),
        refused,
        outside,
        Instant.ofEpochSecond(first),
        Instant.ofEpochSecond(second),
        rules,
        notReplayed,
        notes,
        logs.skipped().examples(),
        timeline.report());
  }

  /// One loop decides and another counts: together they are too long for the JIT to optimise.
  private void play(List<Line.Request> lines) {
    List<Played> played = new ArrayList<>(lines.size());
    lines.forEach(line -> played.add(decide(line)));
    played.forEach(this::count);
  }

  private Played decide(Line.Request line) {
    second = Math.max(second, line.second());
    String path = route.apply(line.path());
    if (path == null) {
      return new Played(second, null, List.of());
    }
    LoggedExchange exchange = new LoggedExchange(line, path);
    long now = TimeUnit.SECONDS.toNanos(second);
    return new Played(
        second, exchange, rehearsal.play(now, exchange, exchange.response(), exchange.outcome()));
  }

  private void count(Played played) {
    counting = played.second;
    first = first < 0 ? counting : first;
    requests++;
    LoggedExchange exchange = played.exchange;
    outside += exchange == null ? 1 : 0;
    boolean passed = exchange == null || tally(exchange, played.steps);
    refused += passed ? 0 : 1;
    timeline.add(counting, !passed);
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
          .add(steps.get(i), counting, passed, exchange.path(), () -> rehearsal.clientOf(exchange));
    }
    return passed;
  }

  private RuleTally tallyOf(String rule) {
    return requireNonNull(tallies.get(rule));
  }

  @Override
  public void close() throws IOException {
    for (RuleTally tally : tallies.values()) {
      tally.clients.close();
    }
  }
}
