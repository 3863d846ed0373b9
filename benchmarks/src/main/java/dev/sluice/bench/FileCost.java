package dev.sluice.bench;

import dev.sluice.RateLimiter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/// What the file store costs beside the memory store, with a million keys that all keep changing.
final class FileCost {
  private static final int KEYS = 1_000_000;
  private static final int BATCH = 20;

  private record Turn(double nanos, long longest, long opening, long closing) {}

  private FileCost() {}

  static Table measure(Effort effort, Path results) throws IOException {
    Path folder = results.resolve("file-store");
    Files.deleteIfExists(folder.resolve("counts"));
    String file = "file:" + folder;
    // Unreported: it compiles the code, and leaves the file that the first turn opens.
    turn(file, Duration.ofMillis(500));

    // Each turn has two saves: one of the whole table, and one of what has changed.
    Duration length = Duration.ofMillis(effort.smoke() ? 100 : 10_000);
    List<Turn> inMemory = new ArrayList<>();
    List<Turn> inFile = new ArrayList<>();
    for (int i = 0; i < effort.repeats(3, 3); i++) {
      inMemory.add(turn("memory", length));
      inFile.add(turn(file, length));
    }
    Table table =
        new Table(
            "Store", "ns a call", "Longest %d calls, ms".formatted(BATCH), "Start, ms", "Stop, ms");
    report(table, "memory", inMemory);
    report(table, "file", inFile);
    return table;
  }

  private static Turn turn(String store, Duration length) {
    System.gc();
    long start = System.nanoTime();
    RateLimiter limiter =
        RateLimiter.builder().limit("1/h burst 100000").maxMemory(128 << 20).store(store).build();
    long opening = System.nanoTime() - start;
    Limiters.filled(limiter::tryAcquire, KEYS);

    long calls = 0;
    long longest = 0;
    long collections = Heap.collections();
    start = System.nanoTime();
    long now = start;
    for (; now - start < length.toNanos(); calls += BATCH) {
      for (int i = 0; i < BATCH; i++) {
        limiter.tryAcquire(Inputs.key(ThreadLocalRandom.current().nextInt(KEYS)));
      }
      long took = System.nanoTime() - now;
      now += took;
      // A garbage collection is not the store's stall, and none is as short as this.
      long collected = took > 100_000 ? Heap.collections() : collections;
      longest = collected == collections ? Math.max(longest, took) : longest;
      collections = collected;
    }
    limiter.close();
    return new Turn((double) (now - start) / calls, longest, opening, System.nanoTime() - now);
  }

  private static void report(Table table, String store, List<Turn> turns) {
    table.row(
        store,
        Estimate.of(turns.stream().mapToDouble(Turn::nanos)).format(0),
        "%.1f".formatted(turns.stream().mapToLong(Turn::longest).max().orElseThrow() / 1e6),
        Estimate.of(turns.stream().mapToDouble(turn -> turn.opening / 1e6)).format(0),
        Estimate.of(turns.stream().mapToDouble(turn -> turn.closing / 1e6)).format(0));
  }
}
