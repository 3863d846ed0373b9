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

/** A store, and the engines of one application that count in it. */
final class Backend {
  final StoreSettings settings;
  final MemoryStore local;
  final Store store;

  /** Each user's rules, as they were when it joined. Guarded by the application. */
  final Map<Object, RuleSet> users = new HashMap<>();

  Backend(StoreSettings settings) {
    this.settings = settings;
    this.local = new MemoryStore(settings.maxBytes(), settings.clock());
    this.store = FallbackStore.open(settings, local);
  }

  /** Equal for backends in which rules of one name share their counters. */
  Object counts() {
    return settings.shared() ? List.of(settings.url(), settings.namespace()) : this;
  }

  /** A rule among some that has the name of one here, but counts in another way. */
  Optional<Rule> clashWith(RuleSet rules) {
    return users.values().stream()
        .flatMap(others -> others.all().stream())
        .filter(
            other -> {
              Rule same = rules.named(other.name());
              return same != null && !same.countsLike(other);
            })
        .findFirst();
  }
}
