package dev.sluice.bench;

import static dev.sluice.bench.RedisLimiters.KEYS;
import static dev.sluice.bench.RedisLimiters.NAMES;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Decisions a second and their median time, on one Redis: over loopback, and 1 ms away.
///
/// All limiters run in one JVM, and take turns within each round, so that a slow spell is not one's
/// alone. A wrong verdict stops the run.
final class RedisBenchmark {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final int VIRTUAL_THREADS = 10_000;

  private enum Setting {
    NEAR,
    FAR,
    ONE_KEY_REFUSED
  }

  private record Load(String name, Setting setting, int threads, int pauseMillis) {
    Callers callers() {
      return new Callers(
          threads, Duration.ofMillis(pauseMillis), setting == Setting.ONE_KEY_REFUSED ? 1 : KEYS);
    }
  }

  private static final List<Load> LOADS =
      List.of(
          new Load("1 ms away, 1 thread", Setting.FAR, 1, 0),
          new Load("1 ms away, 8 threads", Setting.FAR, 8, 0),
          new Load("1 ms away, 64 threads that pause 10 ms", Setting.FAR, 64, 10),
          new Load("1 ms away, 64 threads", Setting.FAR, 64, 0),
          new Load("1 ms away, 256 threads", Setting.FAR, 256, 0),
          new Load("Loopback, 1 thread", Setting.NEAR, 1, 0),
          new Load("Loopback, 64 threads", Setting.NEAR, 64, 0),
          new Load("Loopback, 64 threads, one key, all refused", Setting.ONE_KEY_REFUSED, 64, 0));

  private record Subject(Setting setting, String limiter) {}

  private record Case(Load load, String limiter) {}

  private RedisBenchmark() {}

  static Table measure(Effort effort) throws IOException {
    try (RedisProcess redis = new RedisProcess();
        DelayProxy far = new DelayProxy(redis.port(), Duration.ofMillis(1));
        RedisLimiters limiters = new RedisLimiters()) {
      Map<Subject, IntConsumer> subjects = new LinkedHashMap<>();
      for (String name : NAMES) {
        IntPredicate spent = limiters.open(name, redis.url(), 1, Duration.ofHours(1), 1);
        expecting(true, spent).accept(0);
        subjects.put(new Subject(Setting.ONE_KEY_REFUSED, name), expecting(false, spent));
        subjects.put(
            new Subject(Setting.FAR, name),
            expecting(true, limiters.open(name, far.url(), 1_000, MINUTE, KEYS)));
        subjects.put(
            new Subject(Setting.NEAR, name),
            expecting(true, limiters.open(name, redis.url(), 1_000, MINUTE, KEYS)));
      }
      Table table = table(rounds(effort, subjects));
      virtualThreads(
          limiters.open("sluice-window", far.url(), 20, Duration.ofHours(1), KEYS), table);
      return table;
    }
  }

  private static IntConsumer expecting(boolean expected, IntPredicate limiter) {
    return key -> {
      if (limiter.test(key) != expected) {
        throw new IllegalStateException("wrongly " + (expected ? "refused" : "allowed"));
      }
    };
  }

  private static Map<Case, List<Callers.Result>> rounds(
      Effort effort, Map<Subject, IntConsumer> subjects) {
    // Long enough for the compiler to finish, and on few threads, so that it gets its turn.
    subjects.forEach((subject, call) ->
        new Load("warm-up", subject.setting, subject.setting == Setting.FAR ? 32 : 4, 0)
            .callers()
            .run(call, Duration.ofMillis(effort.smoke() ? 50 : 6_000)));
    Map<Case, List<Callers.Result>> results = new LinkedHashMap<>();
    for (int round = effort.repeats(7, 1); round > 0; round--) {
      for (Load load : LOADS) {
        subjects.forEach((subject, call) -> {
          if (subject.setting == load.setting) {
            results
                .computeIfAbsent(new Case(load, subject.limiter), _ -> new ArrayList<>())
                .add(load.callers().run(call, Duration.ofMillis(effort.smoke() ? 50 : 400)));
          }
        });
      }
    }
    return results;
  }

  private static Table table(Map<Case, List<Callers.Result>> results) {
    Table table =
        new Table(
            "Load", "Limiter", "Decisions a second", "Median µs", "Times the best peer's rate");
    results.forEach((each, rounds) -> {
      double bestPeer =
          results.entrySet().stream()
              .filter(other -> other.getKey().load.equals(each.load) && isPeer(other.getKey()))
              .mapToDouble(other -> rate(other.getValue()).mean())
              .max()
              .orElseThrow();
      table.row(
          each.load.name,
          Labels.limiter(each.limiter),
          rate(rounds).format(0),
          Estimate.of(rounds.stream().mapToDouble(Callers.Result::medianMicros)).format(0),
          isPeer(each) ? "" : "%.2f×".formatted(rate(rounds).mean() / bestPeer));
    });
    return table;
  }

  private static boolean isPeer(Case each) {
    return !each.limiter.startsWith("sluice");
  }

  private static Estimate rate(List<Callers.Result> rounds) {
    return Estimate.of(rounds.stream().mapToDouble(Callers.Result::perSecond));
  }

  /// Each thread asks ten times, and five share a key, whose limit is 20.
  private static void virtualThreads(IntPredicate limiter, Table table) {
    long start = System.nanoTime();
    long passed;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      passed =
          IntStream.range(0, VIRTUAL_THREADS)
              .mapToObj(thread ->
                  CompletableFuture.supplyAsync(
                      () -> IntStream.range(0, 10).filter(_ -> limiter.test(thread / 5)).count(),
                      threads))
              .toList()
              .stream()
              .mapToLong(CompletableFuture::join)
              .sum();
    }
    if (passed != VIRTUAL_THREADS / 5 * 20) {
      throw new IllegalStateException(passed + " passed on virtual threads");
    }
    table.row(
        "1 ms away, 10,000 virtual threads",
        Labels.limiter("sluice-window"),
        "%,.0f".formatted(VIRTUAL_THREADS * 10 * 1e9 / (System.nanoTime() - start)),
        "",
        "%,d passed, as they should, with no fallback".formatted(passed));
  }
}
