package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Algorithm;
import dev.sluice.Decision;
import dev.sluice.RateLimiter;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.BucketProxy;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/// Sluice and its peers on one Redis, each with one client and its default settings.
///
/// The peers' objects for each key are made beforehand, which Bucket4j's batching needs and which
/// spares Redisson a call. Sluice is timed as a token bucket, like Bucket4j, and as a sliding
/// window, like Redisson.
final class RedisLimiters implements AutoCloseable {
  static final List<String> NAMES =
      List.of("sluice", "sluice-window", "bucket4j", "bucket4j-batching", "redisson");
  static final int KEYS = 10_000;

  private static final String[] KEY_NAMES =
      IntStream.range(0, KEYS).mapToObj(i -> "client-" + i).toArray(String[]::new);

  private final Deque<Runnable> closers = new ArrayDeque<>();

  /// A limiter for keys from 0.
  IntPredicate open(String limiter, String url, long count, Duration period, int keys) {
    String name = "limiter" + closers.size();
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
        RateLimiter.builder().algorithm(algorithm).limit(count, period).store(url, name).build();
    closers.push(sluice::close);
    return key -> {
      Decision decision = sluice.tryAcquire(KEY_NAMES[key]);
      if (decision.degraded()) {
        throw new IllegalStateException("Sluice fell back, so its figures would mean nothing");
      }
      return decision.allowed();
    };
  }

  private IntPredicate bucket4j(
      String url, String name, long count, Duration period, int keys, boolean batching) {
    RedisClient client = RedisClient.create(url);
    closers.push(client::shutdown);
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
      buckets[key] = builder.build((name + KEY_NAMES[key]).getBytes(UTF_8), () -> limit);
    }
    return key -> buckets[key].tryConsume(1);
  }

  private IntPredicate redisson(String url, String name, long count, Duration period, int keys) {
    Config config = new Config();
    config.useSingleServer().setAddress(url);
    RedissonClient client = Redisson.create(config);
    closers.push(client::shutdown);
    RRateLimiter[] limiters = new RRateLimiter[keys];
    for (int key = 0; key < keys; key++) {
      limiters[key] = client.getRateLimiter(name + KEY_NAMES[key]);
    }
    for (List<RRateLimiter> some :
        Stream.of(limiters).gather(Gatherers.windowFixed(100)).toList()) {
      some.stream()
          .map(each -> each.trySetRateAsync(RateType.OVERALL, count, period).toCompletableFuture())
          .toList()
          .forEach(CompletableFuture::join);
    }
    return key -> limiters[key].tryAcquire();
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
