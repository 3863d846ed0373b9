package dev.sluice.bench;

import dev.sluice.RateLimiter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The heap that each key holds after a full collection. */
final class Footprint {
  private static final int KEYS = 1_000_000;
  private static final int WINDOWS = 20_000;
  private static final int IDLE_LIMITERS = 100;
  private static final long MAX_BYTES = 128L << 20;

  private Footprint() {}

  static Table measure(Effort effort) {
    Table table = new Table("Load", "Limiter", "Bytes", "Times as small as");
    String load = "a key, of 1,000,000 that came once";
    Estimate bucket4j = bytes(effort, KEYS, () -> peer("bucket4j"));
    Estimate tomcat = bytes(effort, KEYS, () -> peer("tomcat"));
    for (String name : Limiters.ALGORITHMS) {
      Estimate sluice =
          bytes(
              effort,
              KEYS,
              () -> Limiters.filled(Limiters.lasting(name, MAX_BYTES)::tryAcquire, KEYS));
      String ratios =
          "Bucket4j: %.1f×; Tomcat: %.1f×"
              .formatted(bucket4j.mean() / sluice.mean(), tomcat.mean() / sluice.mean());
      table.row(load, Labels.limiter(name), sluice.format(1), ratios);
    }
    table.row(load, "Bucket4j", bucket4j.format(1), "");
    table.row(load, "Tomcat", tomcat.format(1), "");
    String window = Labels.limiter("sliding-window");
    table.row(
        "a key with all 100 slices in use",
        window,
        bytes(effort, WINDOWS, Footprint::fullWindows).format(0),
        "");
    table.row(
        "a limiter with no traffic",
        window,
        bytes(effort, IDLE_LIMITERS, Footprint::idle).format(0),
        "");
    return table;
  }

  private static Estimate bytes(Effort effort, int count, Supplier<Object> make) {
    // The first is not counted, because it loads classes.
    Heap.heldBy(make);
    return Estimate.of(
        DoubleStream.generate(() -> (double) Heap.heldBy(make) / count)
            .limit(effort.repeats(3, 1)));
  }

  private static Object peer(String name) {
    return Limiters.filled(Limiters.named(name, KEYS, MAX_BYTES), KEYS);
  }

  private static Object idle() {
    return Stream.generate(() -> Limiters.sluice("sliding-window", MAX_BYTES))
        .limit(IDLE_LIMITERS)
        .toList();
  }

  private static Object fullWindows() {
    AtomicLong clock = new AtomicLong();
    RateLimiter limiter = RateLimiter.builder().limit("1000/min").clock(clock::get).build();
    for (int slice = 0; slice < 150; slice++) {
      clock.set(slice * 600_000_000L);
      Limiters.filled(limiter::tryAcquire, WINDOWS);
    }
    return limiter;
  }
}
