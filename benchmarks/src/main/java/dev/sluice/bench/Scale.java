package dev.sluice.bench;

import dev.sluice.RateLimiter;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.DoubleStream;

/** Time, heap and the longest single call, as a table grows to ten million keys or evicts. */
final class Scale {
  private static final long ROOM_FOR_ALL = 2L << 30;

  private final Effort effort;
  private final int million;
  private final Table table =
      new Table(
          "Limiter",
          "Load",
          "ns a call",
          "Bytes a key",
          "Time, bytes ÷ row above",
          "Longest call, ms",
          "Longest with a collection, ms");

  private Scale(Effort effort) {
    this.effort = effort;
    this.million = effort.smoke() ? 100_000 : 1_000_000;
  }

  static Table measure(Effort effort) {
    Scale scale = new Scale(effort);
    Limiters.ALGORITHMS.forEach(scale::measure);
    return scale.table;
  }

  private void measure(String name) {
    // Unreported, so that loading and compiling the growth and eviction code is no stall.
    run(name, 10L * million, million);
    Run small = run(name, ROOM_FOR_ALL, million);
    Run large = run(name, ROOM_FOR_ALL, 10 * million);
    report(name, Labels.keys(million), small, "");
    report(
        name,
        Labels.keys(10 * million),
        large,
        "%.2f, %.2f".formatted(large.nanos.mean() / small.nanos.mean(), large.bytes / small.bytes));

    // As much memory as the ten million took, for twice as many keys.
    long bytes = (long) (large.bytes * 10 * million);
    System.gc(); // Or the last table is collected during this one's calls.
    Stalls evicting = Stalls.filling(Limiters.lasting(name, bytes), 20 * million);
    String load = "%s through %,d MB".formatted(Labels.keys(20 * million), bytes >> 20);
    table.row(
        Labels.limiter(name),
        load,
        "",
        "",
        "",
        millis(evicting.longest),
        millis(evicting.longestCollecting));
  }

  private Run run(String name, long maxBytes, int keys) {
    long before = Heap.inUse();
    RateLimiter limiter = Limiters.lasting(name, maxBytes);
    Stalls stalls = Stalls.filling(limiter, keys);
    double bytes = (double) (Heap.inUse() - before) / keys;
    DoubleStream batches = DoubleStream.generate(() -> nanosPerCall(limiter, keys));
    return new Run(Estimate.of(batches.skip(1).limit(effort.repeats(5, 3))), bytes, stalls);
  }

  private double nanosPerCall(RateLimiter limiter, int keys) {
    long start = System.nanoTime();
    for (int i = 0; i < million; i++) {
      if (!limiter.tryAcquire(Inputs.key(ThreadLocalRandom.current().nextInt(keys))).allowed()) {
        throw new IllegalStateException("a refusal was timed");
      }
    }
    return (double) (System.nanoTime() - start) / million;
  }

  private void report(String name, String load, Run run, String ratios) {
    table.row(
        Labels.limiter(name),
        load,
        run.nanos.format(0),
        "%.1f".formatted(run.bytes),
        ratios,
        millis(run.stalls.longest),
        millis(run.stalls.longestCollecting));
  }

  private static String millis(long nanos) {
    return nanos == 0 ? "none" : "%.1f".formatted(nanos / 1e6);
  }

  private record Run(Estimate nanos, double bytes, Stalls stalls) {}

  /** The longest calls, in nanoseconds, without and with a garbage collection in them. */
  private record Stalls(long longest, long longestCollecting) {
    static Stalls filling(RateLimiter limiter, int keys) {
      long longest = 0;
      long longestCollecting = 0;
      long collections = Heap.collections();
      for (int i = 0; i < keys; i++) {
        long start = System.nanoTime();
        limiter.tryAcquire(Inputs.key(i));
        long took = System.nanoTime() - start;
        // Counting collections is slow, and none is as short as this.
        long now = took > 100_000 ? Heap.collections() : collections;
        if (now == collections) {
          longest = Math.max(longest, took);
        } else {
          longestCollecting = Math.max(longestCollecting, took);
        }
        collections = now;
      }
      return new Stalls(longest, longestCollecting);
    }
  }
}
