package dev.sluice.internal.store;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.ZoneOffset;

/** Short ways to make policies and charges in tests. */
final class Policies {
  private Policies() {}

  static Policy of(String rule, Algorithm algorithm, String limits) {
    return new Policy(
        rule, Limit.parse(limits, algorithm, 100, ZoneOffset.UTC), 0, false, OnStoreFailure.LOCAL);
  }

  static Charge charge(Policy policy, String key) {
    return new Charge(policy, new Key(Key.GIVEN, key), 1);
  }

  static long remaining(Store store, Policy policy, String key) {
    Charge look = charge(policy, key);
    store.look(look);
    return look.remaining();
  }

  static boolean passes(Store store, Policy policy, String key) {
    Charge charge = charge(policy, key);
    store.charge(charge);
    return charge.allowed();
  }
}
