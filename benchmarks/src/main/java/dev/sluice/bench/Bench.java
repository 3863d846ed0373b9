package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Runs one suite for {@code scripts/bench}, then prints and saves its table. */
final class Bench {
  private Bench() {}

  /** Takes the suite, the effort, the folder for results and the chart's file. */
  public static void main(String[] args) throws Exception {
    Locale.setDefault(Locale.ROOT);
    String suite = args[0];
    Effort effort = Effort.parse(args[1]);
    Path results = Files.createDirectories(Path.of(args[2]));
    JmhSuites jmh = new JmhSuites(effort, results);
    long start = System.nanoTime();
    Table table =
        switch (suite) {
          case "decision" -> jmh.decision();
          case "filter" -> jmh.filter();
          case "features" -> jmh.features();
          case "redis" -> RedisBenchmark.measure(effort);
          case "shard" -> ShardLoad.measure(effort);
          case "memory" -> Footprint.measure(effort);
          case "scale" -> Scale.measure(effort);
          case "file" -> FileCost.measure(effort, results);
          case "http" -> HttpLoad.measure(effort, results);
          case "boot" -> BootLoad.measure(effort, results);
          default -> throw new IllegalArgumentException("no such suite: " + suite);
        };
    String report =
        "## %s\n\n%s\n± is a 95%% interval. %s, %,d MB heap; took %d s.%s\n\n"
            .formatted(
                suite,
                table,
                machine(),
                Runtime.getRuntime().maxMemory() >> 20,
                Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                effort.smoke() ? " A smoke run: its figures mean nothing." : "");
    // As bytes, because Java prints ± and × as ? where no locale is set.
    System.out.writeBytes(report.getBytes(UTF_8));
    System.out.flush();
    Files.writeString(results.resolve(suite + ".md"), report);
    if (suite.equals("decision") || suite.equals("filter")) {
      drawChart(results, Path.of(args[3]));
    }
  }

  private static void drawChart(Path results, Path chart) throws Exception {
    Path decision = results.resolve("decision.tsv");
    Path filter = results.resolve("filter.tsv");
    if (Files.exists(decision) && Files.exists(filter)) {
      Files.writeString(chart, Chart.draw(Timing.read(decision), Timing.read(filter), machine()));
      System.err.println("Drew " + chart);
    }
  }

  private static String machine() {
    return "%d cores, %s %s, JDK %s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"));
  }
}
