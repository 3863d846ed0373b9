package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.algorithm.LimitSyntax;
import dev.sluice.internal.algorithm.Meters;
import dev.sluice.internal.algorithm.Rate;
import dev.sluice.internal.store.FallbackStore;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A rate limiter for any code, with one allowance for each key. It is safe to share among threads.
 *
 * <pre>{@code
 * RateLimiter limiter = RateLimiter.builder().limit("1/s burst 10").build();
 * if (limiter.tryAcquire("alice").allowed()) { ... }
 * }</pre>
 *
 * <p>Only a limiter that counts in Redis or in a file needs to be closed.
 */
public final class RateLimiter implements AutoCloseable {
  private static final Key NO_KEY = new Key(Key.GLOBAL, "");

  private final Policy policy;
  private final Store store;
  private final Waiters waiters;

  private RateLimiter(Policy policy, Store store, Waiters.Timer timer) {
    this.policy = policy;
    this.store = store;
    this.waiters = new Waiters(policy, store, timer);
  }

  /** Starts a limiter, which needs at least a limit. */
  public static Builder builder() {
    return new Builder();
  }

  /** Asks for one unit of the allowance that callers with no key share. */
  public Decision tryAcquire() {
    return charge(new Charge(policy, NO_KEY, 1));
  }

  /** Asks for one unit of a key's allowance. */
  public Decision tryAcquire(String key) {
    return tryAcquire(key, 1);
  }

  /**
   * Asks for 0 to 10^12 units of a key's allowance. It never waits for the allowance: with a leaky
   * bucket, the caller waits out the {@link Decision#delay}.
   */
  public Decision tryAcquire(String key, long cost) {
    return charge(new Charge(policy, keyOf(key), Charge.checkCost(cost)));
  }

  /** Like {@link #acquire(String, long, Duration)}, for one unit with no key. */
  public Decision acquire(Duration timeout) throws InterruptedException {
    return await(NO_KEY, 1, timeout);
  }

  /**
   * Waits until the units are granted and, with a leaky bucket, until their turn has come. This
   * limiter's callers for one key are served in the order they came. One that cannot be served
   * within its time-out is refused as soon as that is clear, which is usually at once.
   */
  public Decision acquire(String key, long cost, Duration timeout) throws InterruptedException {
    return await(keyOf(key), cost, timeout);
  }

  /** Like {@link #acquireAsync(String, long, Duration)}, for one unit with no key. */
  public CompletableFuture<Decision> acquireAsync(Duration timeout) {
    return waiters.acquire(NO_KEY, 1, timeout);
  }

  /**
   * Like {@link #acquire(String, long, Duration)} and in the same line, but no thread waits for the
   * allowance. Only the first question to the store is put on the caller's thread. Cancelling the
   * result gives up the place in the line.
   */
  public CompletableFuture<Decision> acquireAsync(String key, long cost, Duration timeout) {
    return waiters.acquire(keyOf(key), Charge.checkCost(cost), timeout);
  }

  /** Tells what is left with no key, and whether one more would pass. It takes nothing. */
  public Decision look() {
    return look(NO_KEY);
  }

  /** Tells what a key has left, and whether one more would pass. It takes nothing. */
  public Decision look(String key) {
    return look(keyOf(key));
  }

  private Decision look(Key key) {
    Charge charge = new Charge(policy, key, 1);
    store.look(charge);
    return charge;
  }

  /** Tells what callers with no key have used of each limit. */
  public List<Usage> usage() {
    return store.usage(policy, NO_KEY);
  }

  /**
   * Tells what a key has used of each limit, in the order they were given.
   *
   * @throws IllegalStateException if Redis cannot be reached, and nothing is counted locally
   */
  public List<Usage> usage(String key) {
    return store.usage(policy, keyOf(key));
  }

  /** Makes the allowance with no key whole again, and tells whether any of it was used. */
  public boolean reset() {
    return store.reset(policy, NO_KEY);
  }

  /**
   * Makes a key's allowance whole again, and tells whether any of it was used.
   *
   * @throws IllegalStateException if Redis cannot be reached
   */
  public boolean reset(String key) {
    return store.reset(policy, keyOf(key));
  }

  /** Closes the connections to Redis, or saves the counts and gives up their folder. */
  @Override
  public void close() {
    store.close();
  }

  private static Key keyOf(String key) {
    return new Key(Key.GIVEN, requireNonNull(key, "key"));
  }

  private Decision charge(Charge charge) {
    store.charge(charge);
    return charge;
  }

  private Decision await(Key key, long cost, Duration timeout) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    CompletableFuture<Decision> result = waiters.acquire(key, Charge.checkCost(cost), timeout);
    try {
      return result.get();
    } catch (InterruptedException e) {
      // The units may have been granted just now.
      if (!result.cancel(false)) {
        result.join().refund();
      }
      throw e;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  /** Sets up a {@link RateLimiter}. A wrong value throws {@code IllegalArgumentException}. */
  public static final class Builder {
    private final List<Rate> limits = new ArrayList<>();
    private @Nullable Algorithm algorithm;
    private @Nullable Integer slices;
    private ZoneId zone = ZoneOffset.UTC;
    private @Nullable LongSupplier clock;
    private long maxBytes = MemoryStore.defaultBytes();
    private @Nullable String name;
    private String url = StoreSettings.MEMORY;
    private @Nullable StoreProvider provider;
    private String namespace = "";
    private Duration timeout = StoreSettings.DEFAULT_TIMEOUT;
    private OnStoreFailure onFailure = OnStoreFailure.LOCAL;
    private Waiters.Timer timer = Waiters.SYSTEM_TIMER;

    private Builder() {}

    /** Chooses the algorithm. */
    public Builder algorithm(Algorithm algorithm) {
      this.algorithm = requireNonNull(algorithm);
      return this;
    }

    /** Adds limits as the configuration writes them, such as {@code 10/s burst 20, 1000/h}. */
    public Builder limit(String text) {
      limits.addAll(LimitSyntax.parse(text));
      return this;
    }

    /** Adds a limit of 1 to 10^12 units in a period of 1 ms to 366 days. */
    public Builder limit(long count, Duration period) {
      limits.add(Rate.of(count, Durations.checkedNanos(period), null));
      return this;
    }

    /** Adds a limit with a bucket's burst. */
    public Builder limit(long count, Duration period, long burst) {
      limits.add(Rate.of(count, Durations.checkedNanos(period), burst));
      return this;
    }

    /** Cuts a sliding window into 1 to 1,000 slices, in place of 100. */
    public Builder slices(int slices) {
      if (slices < 1 || slices > Limit.MAX_SLICES) {
        throw new IllegalArgumentException("slices must be from 1 to 1000, not " + slices);
      }
      this.slices = slices;
      return this;
    }

    /** Sets the zone of calendar quotas, in place of UTC. */
    public Builder zone(ZoneId zone) {
      this.zone = requireNonNull(zone);
      return this;
    }

    /** Replaces the clock, which gives nanoseconds since the epoch. Redis keeps its own time. */
    public Builder clock(LongSupplier nanos) {
      this.clock = requireNonNull(nanos);
      return this;
    }

    /** Caps the counters' memory, in place of 128 MB or an eighth of the heap. At least 64 KB. */
    public Builder maxMemory(long bytes) {
      this.maxBytes = MemoryStore.checkBytes(bytes);
      return this;
    }

    /**
     * Names the limiter. In Redis, limiters with one namespace and name share their counts. Those
     * with no name share theirs only if their limits are the same.
     */
    public Builder name(String name) {
      this.name = StoreSettings.checkName(name).toLowerCase(Locale.ROOT);
      return this;
    }

    /**
     * Counts in {@code memory}, or in memory and across restarts with {@code file:} and a folder.
     * Each limiter needs a folder of its own. {@link #build} throws {@link ConfigurationException}
     * if it cannot be used.
     */
    public Builder store(String url) {
      if (StoreSettings.isShared(url.strip())) {
        throw new IllegalArgumentException(
            "write memory or file:<folder>; for Redis, call store(url, namespace)");
      }
      this.url = url.strip();
      return this;
    }

    /** Counts in Redis, which takes the {@code sluice-redis-store} jar, or in {@code memory}. */
    public Builder store(String url, String namespace) {
      this.url = url.strip();
      this.provider = null;
      this.namespace = StoreSettings.checkName(namespace);
      return this;
    }

    /**
     * Counts in a store that takes more than a URL, such as one from {@code RedisStoreProvider}.
     */
    public Builder store(StoreProvider provider, String namespace) {
      store(provider.toString(), namespace);
      this.provider = provider;
      return this;
    }

    /** Sets how long Redis may leave a call unanswered, in place of 100 ms. */
    public Builder storeTimeout(Duration timeout) {
      this.timeout = Duration.ofNanos(Durations.checkedNanos(timeout));
      return this;
    }

    /** Chooses what happens while Redis cannot be reached, in place of counting locally. */
    public Builder onStoreFailure(OnStoreFailure choice) {
      this.onFailure = requireNonNull(choice);
      return this;
    }

    Builder timer(Waiters.Timer timer) {
      this.timer = timer;
      return this;
    }

    /** Builds the limiter, if the limits suit the algorithm and each other. */
    public RateLimiter build() {
      if (limits.isEmpty()) {
        throw new IllegalArgumentException("give a limit, as in limit(\"100/min\")");
      }
      List<Limit> meters =
          Meters.of(limits, algorithm, slices == null ? Limit.DEFAULT_SLICES : slices, zone);
      if (slices != null && meters.stream().allMatch(limit -> limit.sliceNanos() == 0)) {
        throw new IllegalArgumentException("only a sliding window has slices; leave them out");
      }
      StoreSettings settings =
          new StoreSettings(url, namespace, timeout, maxBytes, clock, provider);
      Store store = FallbackStore.open(settings, MemoryStore.open(settings));
      Policy policy = new Policy(name != null ? name : "default", meters, 0, false, onFailure);
      return new RateLimiter(name != null ? policy : policy.unnamed(), store, timer);
    }
  }
}
