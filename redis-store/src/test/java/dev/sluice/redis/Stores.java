package dev.sluice.redis;

import dev.sluice.OnStoreFailure;
import dev.sluice.internal.store.FallbackStore;
import dev.sluice.internal.store.KeyGuard;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.internal.store.StoreContract;
import dev.sluice.internal.store.StoreContractBase;
import dev.sluice.redis.testing.Await;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Opens stores for tests, with a time-out that a busy machine will not reach. */
final class Stores {
  static final Duration PATIENT = Duration.ofSeconds(20);

  private Stores() {}

  static String freshNamespace() {
    return UUID.randomUUID().toString();
  }

  static StoreSettings settings(String url, String namespace, LongSupplier nodeClock) {
    return new StoreSettings(url, namespace, PATIENT, MemoryStore.MIN_BYTES, nodeClock);
  }

  /** A store as an application has it, on the server's clock. */
  static Store open(String url, String namespace) {
    return new RedisStoreProvider().open(settings(url, namespace, null));
  }

  /** A store whose node and server both run on the test's clock. */
  static Store open(String url, String namespace, LongSupplier clock) {
    return open(settings(url, namespace, clock), clock, RefusalCache.LONGEST_NANOS);
  }

  static Store open(StoreSettings settings, LongSupplier serverClock, long rememberNanos) {
    Connector connector = new RedisStoreProvider().connector(settings);
    return new RedisStore(settings, connector, serverClock, rememberNanos);
  }

  /** A whole node: the store behind its fallback, in the namespace "shop". */
  static Store node(String url, Duration timeout) {
    StoreSettings settings = new StoreSettings(url, "shop", timeout, 8 << 20, null);
    return FallbackStore.open(settings, new MemoryStore(settings.maxBytes(), null));
  }

  /** A whole node behind the guard on invented keys, with its server on the test's clock too. */
  static Store guarded(String url, MemoryStore local, LongSupplier clock) {
    RemoteStore remote = (RemoteStore) open(url, freshNamespace(), clock);
    return new KeyGuard(new FallbackStore(remote, local, MemoryStore.MIN_BYTES), true, local);
  }

  /** A policy that counts locally during an outage. */
  static Policy local(StoreContractBase.Spec spec) {
    Policy policy = spec.build();
    return new Policy(
        policy.rule(), policy.limits(), policy.lockoutNanos(), false, OnStoreFailure.LOCAL);
  }

  /** Twenty keys reach every shard of a cluster. */
  static void awaitRecovery(Store node) {
    Policy policy = StoreContract.limit("1000000/s").named("recovery").build();
    Await.until(
        "Redis counts again",
        () ->
            IntStream.range(0, 20)
                .noneMatch(i -> charge(node, policy, StoreContract.user("r" + i)).degraded()));
  }

  static Charge charge(Store store, Policy policy, Key key) {
    Charge charge = new Charge(policy, key, 1);
    store.charge(charge);
    return charge;
  }

  static List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("sluice-"))
        .toList();
  }
}
