package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.RateLimiter;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.BucketProxy;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/**
 * Decisions per second on one Redis over loopback.
 *
 * <p>The peers' objects for each key are made beforehand, which Bucket4j's batching needs and which
 * spares Redisson a call. Sluice is timed as a token bucket, like Bucket4j, and as a sliding
 * window, like Redisson. A wrong verdict stops the run, so no figure can come from a fallback.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields in.
public class RedisBenchmark {
  static final int KEYS = 10_000;
  private static final String[] NAMES =
      IntStream.range(0, KEYS).mapToObj(i -> "client-" + i).toArray(String[]::new);

  @Param({"sluice", "sluice-window", "bucket4j", "bucket4j-batching", "redisson"})
  public String limiter;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private IntPredicate roomy;
  private IntPredicate spent;

  @Setup
  public void start() throws IOException {
    RedisProcess redis = new RedisProcess();
    opened.push(redis);
    roomy = open(redis.url(), "roomy", 1_000_000, Duration.ofSeconds(1), KEYS);
    spent = open(redis.url(), "spent", 1, Duration.ofHours(1), 1);
    expect(true, spent.test(0));
  }

  @TearDown
  public void stop() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Benchmark
  @Threads(64)
  public void manyKeys() {
    expect(true, roomy.test(ThreadLocalRandom.current().nextInt(KEYS)));
  }

  @Benchmark
  @Threads(64)
  public void oneKey() {
    expect(true, roomy.test(0));
  }

  @Benchmark
  @Threads(64)
  public void oneKeyRefused() {
    expect(false, spent.test(0));
  }

  @Benchmark
  @Threads(1)
  public void oneThread() {
    expect(true, roomy.test(ThreadLocalRandom.current().nextInt(KEYS)));
  }

  private static void expect(boolean expected, boolean allowed) {
    if (allowed != expected) {
      throw new IllegalStateException("wrongly " + (allowed ? "allowed" : "refused"));
    }
  }

  private IntPredicate open(String url, String name, long count, Duration period, int keys) {
    return switch (limiter) {
      case "sluice" -> sluice(url, name, count, period, Algorithm.TOKEN_BUCKET);
      case "sluice-window" -> sluice(url, name, count, period, Algorithm.SLIDING_WINDOW);
      case "bucket4j" -> bucket4j(url, name, count, period, keys, false);
      case "bucket4j-batching" -> bucket4j(url, name, count, period, keys, true);
      case "redisson" -> redisson(url, name, count, period, keys);
      default -> throw new IllegalArgumentException(limiter);
    };
  }

  private IntPredicate sluice(
      String url, String name, long count, Duration period, Algorithm algorithm) {
    RateLimiter sluice =
        RateLimiter.builder()
            .algorithm(algorithm)
            .limit(count, period)
            .store(url, name)
            .storeTimeout(Duration.ofSeconds(10))
            .onStoreFailure(count == 1 ? OnStoreFailure.ALLOW : OnStoreFailure.DENY)
            .build();
    opened.push(sluice);
    return key -> sluice.tryAcquire(NAMES[key]).allowed();
  }

  private IntPredicate bucket4j(
      String url, String name, long count, Duration period, int keys, boolean batching) {
    RedisClient client = RedisClient.create(url);
    opened.push(client);
    ProxyManager<byte[]> manager =
        Bucket4jLettuce.casBasedBuilder(client)
            .expirationAfterWrite(
                ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(
                    Duration.ofMinutes(1)))
            .build();
    BucketConfiguration limit =
        BucketConfiguration.builder()
            .addLimit(band -> band.capacity(count).refillGreedy(count, period))
            .build();
    BucketProxy[] buckets = new BucketProxy[keys];
    for (int key = 0; key < keys; key++) {
      RemoteBucketBuilder<byte[]> builder = manager.builder();
      if (batching) {
        builder = builder.withOptimization(Optimizations.batching());
      }
      buckets[key] = builder.build((name + NAMES[key]).getBytes(UTF_8), () -> limit);
    }
    return key -> buckets[key].tryConsume(1);
  }

  private IntPredicate redisson(String url, String name, long count, Duration period, int keys) {
    Config config = new Config();
    config.useSingleServer().setAddress(url);
    RedissonClient client = Redisson.create(config);
    opened.push(client::shutdown);
    RRateLimiter[] limiters = new RRateLimiter[keys];
    for (int key = 0; key < keys; key++) {
      limiters[key] = client.getRateLimiter(name + NAMES[key]);
      limiters[key].trySetRate(RateType.OVERALL, count, period);
    }
    return key -> limiters[key].tryAcquire();
  }
}
