package dev.sluice.bench;

import static java.lang.Double.parseDouble;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What JMH found for one subject under one load, with the bytes that a call allocates. */
record Timing(String load, String subject, Estimate score, double bytes) {
  static void write(Path file, List<Timing> timings) throws IOException {
    Files.write(file, timings.stream().map(Timing::line).toList());
  }

  static List<Timing> read(Path file) throws IOException {
    return Files.readAllLines(file).stream().map(Timing::parse).toList();
  }

  private String line() {
    return "%s\t%s\t%s\t%s\t%s".formatted(load, subject, score.mean(), score.error(), bytes);
  }

  private static Timing parse(String line) {
    String[] cells = line.split("\t", -1);
    Estimate score = new Estimate(parseDouble(cells[2]), parseDouble(cells[3]));
    return new Timing(cells[0], cells[1], score, parseDouble(cells[4]));
  }

  boolean isSluice() {
    return subject.startsWith("Sluice");
  }

  /** Whether others are compared with this: a peer, or Sluice with one rule or one range. */
  boolean isBaseline() {
    return !isSluice() || subject.startsWith("Sluice, 1 ");
  }
}
