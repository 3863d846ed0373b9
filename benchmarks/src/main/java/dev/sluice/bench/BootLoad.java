package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Sluice's Spring Boot starter and Bucket4j's over loopback, in turns as in [HttpLoad].
final class BootLoad {
  private static final int WARM_UP_ROUNDS = 9;
  private static final int ROUNDS = 22;

  private BootLoad() {}

  static Table measure(Effort effort, Path results) throws IOException, InterruptedException {
    Path log = results.resolve("boot.log");
    Process server = HttpLoad.start(log, BootApps.class.getName());
    try {
      List<Endpoint> endpoints = new ArrayList<>();
      for (Variant variant : BootApps.VARIANTS) {
        String line = server.inputReader(UTF_8).readLine();
        if (line == null) {
          throw new IOException(variant.label + " did not start; see " + log);
        }
        int port = Integer.parseInt(line);
        endpoints.add(
            variant == Variant.BUCKET4J
                ? Endpoint.on(port, variant, List.of("X-Rate-Limit-Remaining"))
                : Endpoint.on(port, variant));
      }
      HttpLoad.rounds(endpoints, effort.smoke() ? 0 : WARM_UP_ROUNDS);
      return report(HttpLoad.rounds(endpoints, effort.repeats(ROUNDS, 3)));
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private static Table report(double[][] rates) {
    Table table =
        new Table("Variant", "Requests a second", "÷ no filter", "÷ headers only", "÷ Bucket4j");
    List<Variant> variants = BootApps.VARIANTS;
    for (int row = 0; row < rates.length; row++) {
      table.row(
          variants.get(row).label,
          Estimate.of(Arrays.stream(rates[row])).format(0),
          HttpLoad.ratio(rates, row, variants.indexOf(Variant.BARE)),
          HttpLoad.ratio(rates, row, variants.indexOf(Variant.HEADERS)),
          HttpLoad.ratio(rates, row, variants.indexOf(Variant.BUCKET4J)));
    }
    return table;
  }
}
