package dev.sluice.redis;

import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;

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
    return open(settings(url, namespace, clock), clock, Refusals.LONGEST_NANOS);
  }

  static Store open(StoreSettings settings, LongSupplier serverClock, long rememberNanos) {
    Connector connector = new RedisStoreProvider().connector(settings);
    return new RedisStore(settings, connector, serverClock, rememberNanos);
  }

  static Charge charge(Store store, Policy policy, Key key) {
    Charge charge = new Charge(policy, key, 1);
    store.charge(charge);
    return charge;
  }

  static List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("sluice-redis"))
        .toList();
  }
}
