package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * An empty store for each test. Times are whole microseconds, on a clock that only the test moves.
 */
public abstract class StoreContractBase {
  public static final Instant START = Instant.parse("2031-01-15T10:00:00Z");

  static final Key ALICE = user("alice");
  static final Key BOB = user("bob");
  static final Key EVERYONE = new Key(Key.GLOBAL, "");

  final AtomicLong clock = new AtomicLong();
  Store store;

  /** Opens an empty store that runs on this clock. */
  protected abstract Store open(LongSupplier clock);

  @BeforeEach
  protected final void openStore() {
    at(0);
    store = open(clock::get);
  }

  @AfterEach
  protected final void closeStore() {
    store.close();
  }

  /** Builds a policy, with defaults for all but its limits. */
  public static final class Spec {
    private final String limits;
    private String name = "rule";
    private Algorithm algorithm;
    private int slices = Limit.DEFAULT_SLICES;
    private ZoneId zone = ZoneOffset.UTC;
    private Duration lockout = Duration.ZERO;
    private boolean dryRun;

    private Spec(String limits) {
      this.limits = limits;
    }

    public Spec named(String name) {
      this.name = name;
      return this;
    }

    public Spec algorithm(Algorithm algorithm) {
      this.algorithm = algorithm;
      return this;
    }

    public Spec slices(int slices) {
      this.slices = slices;
      return this;
    }

    public Spec zone(String zone) {
      this.zone = ZoneId.of(zone);
      return this;
    }

    public Spec lockout(Duration lockout) {
      this.lockout = lockout;
      return this;
    }

    public Spec dryRun(boolean dryRun) {
      this.dryRun = dryRun;
      return this;
    }

    public Policy build() {
      List<Limit> meters = Limit.parse(limits, algorithm, slices, zone);
      return new Policy(name, meters, lockout.toNanos(), dryRun, OnStoreFailure.DENY);
    }
  }

  public static Spec limit(String limits) {
    return new Spec(limits);
  }

  public static Key user(String name) {
    return new Key(Key.USER, name);
  }

  public static long nanos(Instant time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time);
  }

  /** Runs so many requests, up to 50 at a time, and counts those that pass. */
  public static long passesInParallel(int requests, Predicate<Integer> request) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(requests, 50));
    try {
      CountDownLatch go = new CountDownLatch(1);
      List<Future<Boolean>> results = new ArrayList<>();
      for (int i = 0; i < requests; i++) {
        int index = i;
        results.add(pool.submit(() -> go.await(1, TimeUnit.MINUTES) && request.test(index)));
      }
      go.countDown();
      long passes = 0;
      for (Future<Boolean> result : results) {
        passes += result.get() ? 1 : 0;
      }
      return passes;
    } finally {
      pool.shutdownNow();
    }
  }

  void at(double seconds) {
    clock.set(nanos(START) + Math.round(seconds * 1e6) * 1_000);
  }

  boolean stage(Charge... charges) {
    store.charge(List.of(charges));
    return Stream.of(charges).allMatch(Charge::allowed);
  }

  Charge charge(Policy policy) {
    return charge(policy, ALICE, 1);
  }

  Charge charge(Policy policy, Key key, long cost) {
    Charge charge = new Charge(policy, key, cost);
    store.charge(charge);
    return charge;
  }

  Charge attempt(Policy policy) {
    return attempt(policy, 1);
  }

  Charge attempt(Policy policy, long cost) {
    Charge charge = new Charge(policy, ALICE, cost);
    charge.settleLater();
    store.charge(charge);
    return charge;
  }

  Charge look(Policy policy, Key key) {
    Charge charge = new Charge(policy, key, 1);
    store.look(charge);
    return charge;
  }

  List<Charge> hitsAt(Policy policy, double... seconds) {
    List<Charge> hits = new ArrayList<>();
    for (double second : seconds) {
      at(second);
      hits.add(charge(policy));
    }
    assertThat(hits).allMatch(Charge::allowed);
    return hits;
  }

  String verdicts(Policy policy, int requests) {
    return verdicts(policy, requests, Duration.ZERO);
  }

  /** A for each request that is allowed, D for each that is denied. */
  String verdicts(Policy policy, int requests, Duration apart) {
    StringBuilder verdicts = new StringBuilder();
    for (int i = 0; i < requests; i++) {
      verdicts.append(charge(policy).allowed() ? 'A' : 'D');
      clock.addAndGet(apart.toNanos());
    }
    return verdicts.toString();
  }

  static long passes(String verdicts) {
    return verdicts.chars().filter(verdict -> verdict == 'A').count();
  }
}
