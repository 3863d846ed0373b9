package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.LimitSyntax;
import dev.sluice.internal.algorithm.Scheme;
import java.time.ZoneOffset;

/** Short ways to make policies and charges in tests. */
final class Policies {
  private Policies() {}

  static Policy of(String rule, Scheme scheme, String limits) {
    return new Policy(
        rule,
        scheme.meters(LimitSyntax.parse(limits), 100, ZoneOffset.UTC),
        0,
        false,
        Policy.OnFailure.LOCAL);
  }

  static Charge charge(Policy policy, String key) {
    return new Charge(policy, new Key(Key.GIVEN, key), 1);
  }

  static boolean passes(Store store, Policy policy, String key) {
    Charge charge = charge(policy, key);
    store.charge(charge);
    return charge.allowed();
  }
}
