package dev.sluice.redis;

import dev.sluice.spi.StoreSettings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/// Tells the log of an outage: one line when the first part fails, and one when the last is back.
/// Where Redis keeps coming and going, the lines are capped.
final class Health {
  private static final int WARNINGS_PER_MINUTE = 5;

  private final Logger log = System.getLogger("dev.sluice.redis");
  private final Set<Object> failing = new HashSet<>();
  private final String store;
  private long minuteStart = System.nanoTime();
  private int warnings;
  private boolean warned;
  private boolean toldOfEviction;
  private boolean closed;

  Health(StoreSettings settings) {
    this.store = settings.toString();
  }

  synchronized void failed(Object part, Failure failure) {
    failing.add(part);
    if (warned || closed) {
      return;
    }
    if (System.nanoTime() - minuteStart > TimeUnit.MINUTES.toNanos(1)) {
      minuteStart = System.nanoTime();
      warnings = 0;
    }
    if (warnings < WARNINGS_PER_MINUTE) {
      warnings++;
      warned = true;
      log.log(
          Level.WARNING,
          "Redis failed: %s. Until %s is back, on-store-failure applies"
              .formatted(failure.reason(), store));
    }
  }

  synchronized void recovered(Object part) {
    if (failing.remove(part) && failing.isEmpty() && warned && !closed) {
      log.log(Level.INFO, "Redis is back: counting in " + store + " again");
      warned = false;
    }
  }

  /// Says once what an eviction policy risks. The policy is empty where there is none.
  synchronized void evicts(String policy) {
    if (!policy.isEmpty() && !toldOfEviction) {
      toldOfEviction = true;
      log.log(
          Level.WARNING,
          ("%s has maxmemory-policy %s. When it is full it drops counts, which renews quotas and"
                  + " lifts lockouts. Set noeviction to keep them")
              .formatted(store, policy));
    }
  }

  synchronized void close() {
    closed = true;
  }
}
