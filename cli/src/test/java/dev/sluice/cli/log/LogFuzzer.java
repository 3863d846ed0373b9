package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;

/// The Jazzer target of scripts/fuzz for log lines.
public final class LogFuzzer {
  private LogFuzzer() {}

  /// Any bytes are read to their end, and each line is either a sane request or counted as skipped.
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    // A first line keeps the bytes from being taken for gzip.
    String text = "-\n" + new String(input, UTF_8) + "\n";
    Skipped skipped = new Skipped();
    long requests = 0;
    try (LogFile log =
        new LogFile("fuzz", new ByteArrayInputStream(text.getBytes(UTF_8)), skipped)) {
      for (Line.Request request = log.next(); request != null; request = log.next()) {
        requests++;
        assertThat(request.path()).startsWith("/").doesNotContain("//");
        assertThat(Arrays.asList(request.path().split("/", -1))).doesNotContain(".", "..");
        assertThat(request.method()).matches("[A-Za-z-]+");
        assertThat(request.status()).isBetween(0, 999);
        assertThat(request.second()).isBetween(0L, Long.MAX_VALUE / 1_000_000_000);
      }
    }
    assertThat(requests + skipped.count()).isEqualTo(text.chars().filter(c -> c == '\n').count());
  }
}
