package dev.sluice.runtime;

import dev.sluice.rule.Rule;
import dev.sluice.rule.RuleSet;
import dev.sluice.store.FallbackStore;
import dev.sluice.store.MemoryStore;
import dev.sluice.store.Store;
import dev.sluice.store.StoreSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A store, and the engines of one application that count in it. */
final class Backend {
  final StoreSettings settings;
  final MemoryStore local;
  final Store store;

  /** Each user's rules, as they now are. Guarded by the application. */
  final Map<Engine, RuleSet> users = new HashMap<>();

  Backend(StoreSettings settings) {
    this.settings = settings;
    this.local = new MemoryStore(settings.maxBytes(), settings.clock());
    this.store = FallbackStore.open(settings, local);
  }

  /** Equal for backends in which rules of one name share their counters. */
  Object counts() {
    return settings.shared() ? List.of(settings.url(), settings.namespace()) : this;
  }

  /** A rule of one of some users that has the name of a given one, but counts in another way. */
  Optional<Rule> clashWith(RuleSet rules, Predicate<Engine> among) {
    return users.entrySet().stream()
        .filter(user -> among.test(user.getKey()))
        .flatMap(user -> user.getValue().all().stream())
        .filter(
            other -> {
              Rule same = rules.named(other.name());
              return same != null && !same.countsLike(other);
            })
        .findFirst();
  }
}
