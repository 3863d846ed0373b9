package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Requests a second over loopback. A machine's speed drifts by more than a filter costs, so the
 * variants take short turns, and each is compared with the others of the same round.
 */
final class HttpLoad {
  private static final int WARM_UP_SECONDS = 35;
  private static final int ROUNDS = 25;

  private HttpLoad() {}

  static Table measure(Effort effort, Path results) throws IOException, InterruptedException {
    Table table =
        new Table(
            "Server",
            "Variant",
            "Requests a second",
            "÷ headers only",
            "÷ Bucket4j",
            "÷ no filter");
    for (Container container : Container.values()) {
      Path log = results.resolve("http-" + container + ".log");
      System.err.printf("http: %s, logged in %s%n", container.label, log);
      Process server =
          start(
              log,
              Container.class.getName(),
              container.name(),
              results.resolve("tomcat").toString());
      try {
        String port = server.inputReader(UTF_8).readLine();
        if (port == null) {
          throw new IOException(container.label + " did not start; see " + log);
        }
        List<Endpoint> endpoints = new ArrayList<>();
        for (Variant variant : container.variants()) {
          endpoints.add(Endpoint.on(Integer.parseInt(port), variant));
        }
        // In turns as well, so that the compiler has seen every variant before it settles.
        rounds(endpoints, effort.smoke() ? 0 : WARM_UP_SECONDS / endpoints.size());
        report(table, container, rounds(endpoints, effort.repeats(ROUNDS, 3)));
      } finally {
        server.destroyForcibly().waitFor();
      }
    }
    return table;
  }

  /** Starts a JVM with this one's heap settings. */
  static Process start(Path log, String... mainAndArguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(mainAndArguments));
    return new ProcessBuilder(command).redirectError(log.toFile()).start();
  }

  /** Requests a second by endpoint and round. Each round starts one endpoint further on. */
  static double[][] rounds(List<Endpoint> endpoints, int rounds)
      throws IOException, InterruptedException {
    double[][] rates = new double[endpoints.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < endpoints.size(); turn++) {
        int next = (round + turn) % endpoints.size();
        rates[next][round] = endpoints.get(next).requestsPerSecond(1);
      }
    }
    return rates;
  }

  private static void report(Table table, Container container, double[][] rates) {
    List<Variant> variants = container.variants();
    for (int row = 0; row < variants.size(); row++) {
      table.row(
          container.label,
          variants.get(row).label,
          Estimate.of(Arrays.stream(rates[row])).format(0),
          ratio(rates, row, variants.indexOf(Variant.HEADERS)),
          ratio(rates, row, variants.indexOf(Variant.BUCKET4J)),
          ratio(rates, row, variants.indexOf(Variant.BARE)));
    }
  }

  static String ratio(double[][] rates, int row, int baseline) {
    if (baseline < 0 || baseline == row) {
      return "";
    }
    IntStream rounds = IntStream.range(0, rates[row].length);
    return Estimate.of(rounds.mapToDouble(i -> rates[row][i] / rates[baseline][i])).format(3);
  }
}
