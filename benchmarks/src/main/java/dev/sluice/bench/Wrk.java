package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;

/** One run of wrk: how many answers came, how many had a status of 400 or more, and how fast. */
record Wrk(long requests, long failures, double perSecond) {
  /** One thread, so that the server has the other cores, with enough connections to load it. */
  static Wrk run(URI target, int seconds) throws IOException, InterruptedException {
    Process wrk =
        new ProcessBuilder("wrk", "-t1", "-c16", "-d" + seconds + "s", target.toString())
            .redirectErrorStream(true)
            .start();
    String report = new String(wrk.getInputStream().readAllBytes(), UTF_8);
    long requests = Long.parseLong(find("(\\d+) requests in", report).orElse("0"));
    if (wrk.waitFor() != 0 || requests == 0 || report.contains("Socket errors")) {
      throw new IOException("wrk failed:\n" + report);
    }
    return new Wrk(
        requests,
        Long.parseLong(find("Non-2xx or 3xx responses: (\\d+)", report).orElse("0")),
        Double.parseDouble(find("Requests/sec: +([\\d.]+)", report).orElseThrow()));
  }

  private static Optional<String> find(String pattern, String report) {
    return Pattern.compile(pattern).matcher(report).results().findFirst().map(it -> it.group(1));
  }
}
