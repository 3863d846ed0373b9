package dev.sluice.internal.store;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.RateLimiter;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// A file store in another process, which ends without closing it.
class KilledProcessTest {
  private static final int MILLION = 1_000_000;
  private static final long BURST = 30_000;

  @TempDir Path folder;

  /// Charges every key in turn, and prints the number of each round that it has finished.
  static final class Child {
    static void main(String[] args) throws IOException {
      RateLimiter limiter = open(Path.of(args[0]));
      try {
        open(Path.of(args[0]));
      } catch (IllegalArgumentException _) {
        // Turning a second limiter away must not let other processes in.
      }
      for (int round = 1; round <= Integer.parseInt(args[2]); round++) {
        IntStream.range(0, Integer.parseInt(args[1])).forEach(i -> limiter.tryAcquire("key" + i));
        System.out.println(round);
      }
      System.in.read();
    }
  }

  private static RateLimiter open(Path folder) {
    return RateLimiter.builder()
        .limit("1/d burst " + BURST)
        .maxMemory(128 << 20)
        .store("file:" + folder)
        .build();
  }

  private Process start(int keys, int rounds) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    return new ProcessBuilder(
            java,
            "-Xmx256m",
            "-cp",
            classes,
            Child.class.getName(),
            "" + folder,
            "" + keys,
            "" + rounds)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private LongSummaryStatistics used(int keys) {
    try (RateLimiter limiter = open(folder)) {
      return IntStream.range(0, keys)
          .mapToLong(i -> BURST - limiter.look("key" + i).remaining())
          .summaryStatistics();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aProcessOwnsItsFolderAndSavesWhenItIsToldToEnd() throws Exception {
    Process child = start(10, 1);
    try {
      assertThat(child.inputReader().readLine()).isEqualTo("1");
      assertThatThrownBy(() -> open(folder)).hasMessageContaining("in use");
    } finally {
      child.toHandle().destroy();
      child.waitFor();
    }
    assertThat(used(10).getSum()).isEqualTo(10);
  }

  @Test
  @Tag("slow")
  void aMillionKeysOutliveARestartAndAKillUnderLoad() throws Exception {
    try (RateLimiter limiter = open(folder)) {
      IntStream.range(0, MILLION).forEach(i -> limiter.tryAcquire("key" + i));
    }
    LongSummaryStatistics before = used(MILLION);
    assertThat(new long[] {before.getMin(), before.getMax()}).containsOnly(1);

    for (long lifeMillis : new long[] {12_000, 14_500}) {
      TreeMap<Long, Long> roundsAt = new TreeMap<>();
      Process child = start(MILLION, 10_000);
      long killedAt;
      try (BufferedReader rounds = child.inputReader()) {
        do {
          long round = Long.parseLong(rounds.readLine());
          killedAt = System.nanoTime();
          roundsAt.put(killedAt, round);
        } while (killedAt - roundsAt.firstKey() < lifeMillis * 1_000_000);
      } finally {
        child.destroyForcibly().waitFor();
      }
      LongSummaryStatistics after = used(MILLION);
      long tenSecondsEarlier = roundsAt.floorEntry(killedAt - SECONDS.toNanos(10)).getValue();
      assertThat(after.getMin()).isGreaterThanOrEqualTo(before.getMin() + tenSecondsEarlier);
      assertThat(after.getMax()).isLessThanOrEqualTo(before.getMax() + roundsAt.size() + 2);
      before = after;
    }
  }
}
