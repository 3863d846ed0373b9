package dev.sluice.internal.runtime;

import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.RuleSet;
import dev.sluice.internal.store.FallbackStore;
import dev.sluice.internal.store.KeyGuard;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A store, and the engines of one application that count in it. */
final class Backend {
  final StoreSettings settings;
  final MemoryStore local;
  final Store store;

  /** Guarded by the application. */
  final List<Engine> users = new ArrayList<>();

  Backend(StoreSettings settings) {
    this.settings = settings;
    this.local = MemoryStore.open(settings);
    this.store = new KeyGuard(FallbackStore.open(settings, local), settings.shared(), local);
  }

  /** Equal for backends in which rules of one name share their counters. */
  Object counts() {
    return settings.shared() ? List.of(settings.url(), settings.namespace()) : this;
  }

  /** A user's rule that has the name of one of the given rules, but counts in another way. */
  Optional<Rule> clashWith(RuleSet rules, Function<Engine, RuleSet> rulesOf) {
    return users.stream()
        .flatMap(user -> rulesOf.apply(user).all().stream())
        .filter(other -> {
          Rule same = rules.named(other.name());
          return same != null && !same.countsLike(other);
        })
        .findFirst();
  }
}
