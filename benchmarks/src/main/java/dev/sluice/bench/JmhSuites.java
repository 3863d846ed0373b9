package dev.sluice.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The suites that JMH times. Its forks inherit this JVM's heap settings. */
final class JmhSuites {
  private final Effort effort;
  private final Path results;

  JmhSuites(Effort effort, Path results) {
    this.effort = effort;
    this.results = results;
  }

  Table decision() throws IOException, RunnerException {
    return nanoseconds(
        run(
            "decision",
            options(DecisionBenchmark.class, 5, 500).threads(1),
            options(DecisionBenchmark.class, 5, 500).threads(2).exclude("keyAlone")));
  }

  Table filter() throws IOException, RunnerException {
    return nanoseconds(run("filter", options(FilterBenchmark.class, 6, 500)));
  }

  Table features() throws IOException, RunnerException {
    return nanoseconds(run("features", options(FeatureBenchmark.class, 4, 500)));
  }

  private ChainedOptionsBuilder options(Class<?> benchmark, int warmups, int millis) {
    TimeValue iteration = TimeValue.milliseconds(effort.smoke() ? 50 : millis);
    return new OptionsBuilder()
        .include(benchmark.getName())
        .forks(1)
        .warmupIterations(effort.smoke() ? 1 : warmups)
        .warmupTime(iteration)
        .measurementIterations(effort.smoke() ? 3 : 5)
        .measurementTime(iteration)
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true);
  }

  /** Each pass forks every case once, so that a slow spell is not one subject's alone. */
  private List<Timing> run(String suite, ChainedOptionsBuilder... parts)
      throws IOException, RunnerException {
    List<RunResult> forks = new ArrayList<>();
    int passes = effort.repeats(1, 1);
    for (int pass = 1; pass <= passes; pass++) {
      for (int part = 0; part < parts.length; part++) {
        Path log = results.resolve("%s-%d-%d.log".formatted(suite, pass, part + 1));
        System.err.printf("%s: pass %d of %d, logged in %s%n", suite, pass, passes, log);
        forks.addAll(new Runner(parts[part].output(log.toString()).build()).run());
      }
    }
    List<Timing> timings =
        forks.stream()
            .collect(
                groupingBy(
                    fork -> fork.getParams().id() + fork.getParams().getThreads(),
                    LinkedHashMap::new,
                    toList()))
            .values()
            .stream()
            .map(JmhSuites::pooled)
            .toList();
    Timing.write(results.resolve(suite + ".tsv"), timings);
    return timings;
  }

  private static Timing pooled(List<RunResult> forks) {
    BenchmarkParams params = forks.get(0).getParams();
    List<IterationResult> iterations =
        forks.stream()
            .flatMap(fork -> fork.getAggregatedResult().getIterationResults().stream())
            .toList();
    return new Timing(
        Labels.load(params),
        Labels.subject(params),
        Estimate.of(iterations.stream().mapToDouble(it -> it.getPrimaryResult().getScore())),
        Estimate.of(iterations.stream().mapToDouble(JmhSuites::allocated)).mean());
  }

  private static double allocated(IterationResult iteration) {
    return requireNonNull(iteration.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
  }

  private static Table nanoseconds(List<Timing> timings) {
    return table(timings, "ns a call", (ours, theirs) -> theirs / ours);
  }

  private static Table table(List<Timing> timings, String unit, DoubleBinaryOperator lead) {
    Table table = new Table("Load", "Limiter", unit, "Bytes allocated", "Times as fast as");
    for (String load : timings.stream().map(Timing::load).distinct().toList()) {
      List<Timing> group = timings.stream().filter(it -> it.load().equals(load)).toList();
      for (Timing row : group) {
        String ratios =
            group.stream()
                .filter(peer -> peer.isBaseline() && !row.isBaseline())
                .map(peer ->
                    "%s: %.2f×"
                        .formatted(
                            peer.subject(),
                            lead.applyAsDouble(row.score().mean(), peer.score().mean())))
                .collect(joining("; "));
        table.row(
            load, row.subject(), row.score().format(0), "%,.0f".formatted(row.bytes()), ratios);
      }
    }
    return table;
  }
}
