package dev.sluice.bench;

import dev.sluice.OnStoreFailure;
import dev.sluice.redis.RedisStoreProvider;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/// The processor time that a request costs Redis, which caps what one shard carries for all nodes.
final class ShardLoad {
  private enum Refund {
    NONE,
    /// As `decision.refund()` does.
    UNANNOUNCED,
    /// As under a rule with `refund`, where the charge awaits its outcome.
    BY_RULE
  }

  /// @param hits what each key has used beforehand
  private record Load(String name, String limit, int threads, int keys, int hits, Refund refund) {}

  private static final List<Load> LOADS =
      List.of(
          new Load("Token bucket", "1000/h burst 1000", 64, 10_000, 1, Refund.NONE),
          new Load("Sliding window", "1000/h", 64, 10_000, 1, Refund.NONE),
          new Load("Calendar quota", "1000/calendar-month", 64, 10_000, 1, Refund.NONE),
          new Load("Full window, `decision.refund()`", "100/h", 64, 1_000, 90, Refund.UNANNOUNCED),
          new Load("Full window, a rule's `refund`", "100/h", 64, 1_000, 90, Refund.BY_RULE),
          new Load(
              "Token bucket, one request at a time",
              "1000/h burst 1000",
              1,
              10_000,
              1,
              Refund.NONE));

  private ShardLoad() {}

  static Table measure(Effort effort) throws IOException {
    Table table = new Table("Load", "Redis's µs a request", "Requests a second on one core");
    for (Load load : LOADS) {
      try (RedisProcess redis = new RedisProcess();
          Store store =
              new RedisStoreProvider()
                  .open(
                      new StoreSettings(
                          redis.url(), "shard", Duration.ofSeconds(10), 1 << 20, null))) {
        Estimate micros = measure(effort, load, redis, store);
        table.row(load.name, micros.format(1), "%,.0f".formatted(1e6 / micros.mean()));
      }
    }
    return table;
  }

  private static Estimate measure(Effort effort, Load load, RedisProcess redis, Store store) {
    List<Limit> limits = Limit.parse(load.limit, null, Limit.DEFAULT_SLICES, ZoneOffset.UTC);
    Policy policy = new Policy("api", limits, 0, false, OnStoreFailure.DENY);
    IntStream.range(0, effort.smoke() ? 0 : load.keys * load.hits)
        .parallel()
        .forEach(hit -> request(store, policy, hit % load.keys, Refund.NONE));
    LongAdder requests = new LongAdder();
    IntConsumer call =
        key -> {
          request(store, policy, key, load.refund);
          requests.increment();
        };
    Callers callers = new Callers(load.threads, Duration.ZERO, load.keys);
    Duration length = Duration.ofMillis(effort.smoke() ? 50 : 1_000);
    callers.run(call, length);
    return Estimate.of(
        DoubleStream.generate(
                () -> {
                  Duration before = redis.cpuTime();
                  requests.reset();
                  callers.run(call, length);
                  return redis.cpuTime().minus(before).toNanos() / 1e3 / requests.sum();
                })
            .limit(effort.repeats(3, 1)));
  }

  private static void request(Store store, Policy policy, int key, Refund refund) {
    Charge charge = new Charge(policy, new Key(Key.USER, "client-" + key), 1);
    if (refund == Refund.BY_RULE) {
      charge.settleLater();
    }
    store.charge(charge);
    if (!charge.allowed()) {
      throw new IllegalStateException("wrongly refused");
    }
    if (refund != Refund.NONE) {
      charge.refund();
    }
  }
}
