package dev.sluice.cli.log;

import static dev.sluice.cli.log.LogLines.line;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class LogsTest {
  // More than is held back whatever its order.
  private static final int MANY = 40_000;

  private static byte[] log(int lines, IntUnaryOperator second) {
    return IntStream.range(0, lines)
        .mapToObj(i -> line("192.0.2.1", second.applyAsInt(i), "GET /" + i, 200) + "\n")
        .collect(joining())
        .getBytes(UTF_8);
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private static Logs logs(byte[]... contents) {
    Map<String, InputStream> named = new TreeMap<>();
    for (byte[] content : contents) {
      named.put("log" + named.size(), new ByteArrayInputStream(content));
    }
    return new Logs(named);
  }

  private static List<Long> seconds(Logs logs) {
    List<Long> seconds = new ArrayList<>();
    for (var batch = logs.next(); !batch.isEmpty(); batch = logs.next()) {
      batch.forEach(request -> seconds.add(request.second()));
    }
    return seconds;
  }

  @Test
  void mergesNodesAndRotatedFilesThatAreAMinuteOutOfOrder() throws Exception {
    Random random = new Random(1);
    Logs logs =
        logs(
            log(MANY, i -> 100 + i / 500 - random.nextInt(61)),
            new byte[0],
            gzip(log(MANY, i -> 100 + i / 300 - random.nextInt(61))),
            log(10, i -> i));
    assertThat(seconds(logs)).hasSize(2 * MANY + 10).isSorted();
    assertThat(logs.notes()).isEmpty();
  }

  @Test
  void theEndOfABatchDoesNotCutIntoOneLogsSecond() {
    Logs logs = logs(log(MANY, i -> i / 100), log(MANY, i -> i / 100));
    List<String> paths = new ArrayList<>();
    for (var batch = logs.next(); !batch.isEmpty(); batch = logs.next()) {
      batch.forEach(request -> paths.add(request.path()));
    }
    assertThat(paths)
        .isEqualTo(
            IntStream.range(0, 2 * MANY).mapToObj(i -> "/" + (i / 200 * 100 + i % 100)).toList());
  }

  @Test
  void readsABusyLogALittleForEachBatch() {
    ByteArrayInputStream log = new ByteArrayInputStream(log(200_000, i -> i / 1_500));
    Logs logs = new Logs(Map.of("log", log));
    assertThat(logs.next()).isNotEmpty();
    int batches = 0;
    int withReading = 0;
    for (int left; (left = log.available()) > 0; batches++) {
      assertThat(logs.next()).isNotEmpty();
      withReading += log.available() < left ? 1 : 0;
    }
    assertThat(withReading).isGreaterThan(batches * 2 / 3);
  }

  @Test
  void aWrongDateOrALongDownloadUpsetsNothingElse() throws Exception {
    Logs logs = logs(log(MANY, i -> i == 5 ? 900_000_000 : i == MANY - 1 ? 0 : i));
    assertThat(seconds(logs)).hasSize(MANY);
    assertThat(logs.notes()).singleElement().asString().endsWith("played late: 1.");
  }

  @Test
  void refusesLongLogsThatWereJoinedEndToEnd() {
    assertThatThrownBy(() -> seconds(logs(log(2 * MANY, i -> i % MANY))))
        .hasMessageContaining("Name each file");
  }

  @Test
  void readsAGzipFileAsFarAsItGoes() throws Exception {
    byte[] whole = gzip(log(5_000, i -> i));
    Logs logs = logs(Arrays.copyOf(whole, whole.length / 2));
    assertThat(seconds(logs)).hasSizeBetween(2_000, 3_000);
    assertThat(logs.notes()).singleElement().asString().startsWith("log0 breaks off");
  }

  @Test
  void countsWhatItSkipsAndShowsTheFirstFew() throws Exception {
    String good = line("192.0.2.1", 0, "GET /", 200) + "\r\n";
    String text =
        "\uFEFF" + good + "x".repeat(300_000) + "\n" + "junk\n".repeat(5) + good + "\n192.0";
    Logs logs = logs(text.getBytes(UTF_8));
    assertThat(seconds(logs)).hasSize(2);
    assertThat(logs.skipped().count()).isEqualTo(8);
    assertThat(logs.skipped().examples())
        .extracting(Skipped.Example::line, it -> it.text().length())
        .containsExactly(tuple(2L, 163), tuple(3L, 4), tuple(4L, 4), tuple(5L, 4));
  }

  @Test
  void showsTheLineAndTheFormsForAFileThatIsNoLog() {
    assertThatThrownBy(() -> logs(log(3, i -> i), "\n{\"status\":200}\n".getBytes(UTF_8)))
        .hasMessageContainingAll("log1 has no line", "Line 2 is: {\"status\":200}", "Combined");
    assertThatThrownBy(() -> logs(new byte[0])).hasMessageContaining("no request");
  }
}
