package dev.sluice.bench;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.Algorithm;
import dev.sluice.RateLimiter;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.apache.catalina.util.TimeBucketCounter;

/**
 * The keyed limiters that are compared. Their limits are never reached, and no key recovers during
 * a run, so that every key stays in the table.
 */
final class Limiters {
  static final List<String> ALGORITHMS = List.of("token-bucket", "leaky-bucket", "sliding-window");
  static final long PLENTY = 1_000_000_000;
  static final String BUCKET_LIMIT = "1/s burst " + PLENTY;
  static final String WINDOW_LIMIT = PLENTY + "/min";

  private Limiters() {}

  /** A limiter by name, which holds so many keys or, if it is Sluice's, so many bytes. */
  static Function<String, Object> named(String name, long maxKeys, long maxBytes) {
    return switch (name) {
      case "bucket4j" -> bucket4j(PLENTY, Duration.ofSeconds(1), maxKeys)::apply;
      case "tomcat" -> tomcat();
      default -> sluice(name, maxBytes)::tryAcquire;
    };
  }

  /** Calls a limiter once with each of so many keys, and returns it. */
  static Function<String, Object> filled(Function<String, Object> limiter, int keys) {
    for (int i = 0; i < keys; i++) {
      var _ = limiter.apply(Inputs.key(i));
    }
    return limiter;
  }

  static RateLimiter sluice(String name, long maxBytes) {
    return sluice(name, name.equals("sliding-window") ? WINDOW_LIMIT : BUCKET_LIMIT, maxBytes);
  }

  /** For keys that come only once: Sluice may drop a key that has recovered, and none does here. */
  static RateLimiter lasting(String name, long maxBytes) {
    return sluice(name, name.equals("sliding-window") ? "10000/day" : "1/h burst 10000", maxBytes);
  }

  private static RateLimiter sluice(String name, String limit, long maxBytes) {
    Algorithm algorithm = Algorithm.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    return RateLimiter.builder().algorithm(algorithm).limit(limit).maxMemory(maxBytes).build();
  }

  /** Bucket4j's default lock-free bucket, in a bounded, expiring cache. */
  static Function<String, ConsumptionProbe> bucket4j(long burst, Duration perToken, long maxKeys) {
    Bandwidth limit = Bandwidth.builder().capacity(burst).refillGreedy(1, perToken).build();
    Cache<String, Bucket> cache =
        Caffeine.newBuilder().maximumSize(maxKeys).expireAfterAccess(Duration.ofHours(1)).build();
    Function<String, Bucket> create = key -> Bucket.builder().addLimit(limit).build();
    return key -> cache.get(key, create).tryConsumeAndReturnRemaining(1);
  }

  private static Function<String, Object> tomcat() {
    TimeBucketCounter counter = new TimeBucketCounter(3_600, daemonScheduler());
    return key -> counter.increment(key) <= PLENTY;
  }

  static ScheduledExecutorService daemonScheduler() {
    return Executors.newScheduledThreadPool(
        1,
        task -> {
          Thread thread = new Thread(task);
          thread.setDaemon(true);
          return thread;
        });
  }
}
