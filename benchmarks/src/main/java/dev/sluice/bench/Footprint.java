package dev.sluice.bench;

import dev.sluice.RateLimiter;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Measures heap for each key, and time and stalls while a table grows to ten million keys. */
final class Footprint {
  private static final List<String> ALGORITHMS =
      List.of("token-bucket", "leaky-bucket", "sliding-window");

  private Footprint() {}

  public static void main(String[] args) {
    if (args[0].equals("memory")) {
      memory();
    } else {
      scale();
    }
  }

  private static void memory() {
    for (String name :
        Stream.concat(ALGORITHMS.stream(), Stream.of("bucket4j", "tomcat")).toList()) {
      long bytes =
          heapOf(() -> Limiters.filled(Limiters.named(name, 2_000_000, 128L << 20), 1_000_000));
      System.out.printf("%s: %.1f bytes a key at 1,000,000 keys%n", name, bytes / 1e6);
    }
    long idle =
        heapOf(
            () ->
                Stream.generate(() -> Limiters.sluice("sliding-window", 128L << 20))
                    .limit(100)
                    .toList());
    System.out.printf("no traffic: %d bytes a limiter%n", idle / 100);
    System.out.printf(
        "a window with all 100 slices in use: %d bytes a key%n",
        heapOf(Footprint::fullWindows) / 20_000);
  }

  private static Object fullWindows() {
    AtomicLong clock = new AtomicLong();
    RateLimiter limiter = RateLimiter.builder().limit("1000/min").clock(clock::get).build();
    for (int slice = 0; slice < 150; slice++) {
      clock.set(slice * 600_000_000L);
      Limiters.filled(limiter::tryAcquire, 20_000);
    }
    return limiter;
  }

  private static void scale() {
    Limiters.filled(Limiters.named("token-bucket", 0, 1 << 20), 2_000_000);
    for (String name : ALGORITHMS) {
      for (int keys : List.of(1_000_000, 10_000_000)) {
        long before = heapInUse();
        RateLimiter limiter = Limiters.sluice(name, 2L << 30);
        String growing = stalls(limiter, keys);
        double bytes = (double) (heapInUse() - before) / keys;
        long start = System.nanoTime();
        for (int i = 0; i < 1_000_000; i++) {
          limiter.tryAcquire(Inputs.key(ThreadLocalRandom.current().nextInt(keys)));
        }
        System.out.printf(
            "%s, %,d keys: %.1f bytes a key, %.0f ns a decision; growing: %s%n",
            name, keys, bytes, (System.nanoTime() - start) / 1e6, growing);
      }
    }
    System.out.println(
        "evicting, 15,000,000 keys through 500 MB: "
            + stalls(Limiters.sluice("token-bucket", 500_000_000), 15_000_000));
  }

  /** Times each call with a new key, and tells the longest with and without a collection in it. */
  private static String stalls(RateLimiter limiter, int keys) {
    long longest = 0;
    long longestCollecting = 0;
    long collections = collections();
    for (int i = 0; i < keys; i++) {
      long start = System.nanoTime();
      limiter.tryAcquire(Inputs.key(i));
      long took = System.nanoTime() - start;
      if (took > 100_000) {
        long now = collections();
        longest = now == collections ? Math.max(longest, took) : longest;
        longestCollecting =
            now == collections ? longestCollecting : Math.max(longestCollecting, took);
        collections = now;
      }
    }
    return "longest call %.1f ms, or %.1f ms with a garbage collection"
        .formatted(longest / 1e6, longestCollecting / 1e6);
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(gc -> gc.getCollectionCount())
        .sum();
  }

  /** The heap that an object holds. It is made twice, so that loading classes is not counted. */
  private static long heapOf(Supplier<Object> make) {
    Object first = make.get();
    long before = heapInUse();
    Object made = make.get();
    try {
      return heapInUse() - before;
    } finally {
      java.lang.ref.Reference.reachabilityFence(List.of(first, made));
    }
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
