package dev.sluice.internal.engine;

import dev.sluice.internal.store.FallbackStore;
import dev.sluice.internal.store.KeyGuard;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;

/// The store that some engines of one application count in.
final class SharedStore {
  final StoreSettings settings;

  /// This node's memory.
  final MemoryStore local;

  /// Where rules count: that memory, or what the settings put in front of it.
  final Store main;

  final InFlight inFlight = new InFlight();

  SharedStore(StoreSettings settings) {
    this.settings = settings;
    this.local = MemoryStore.open(settings);
    this.main = new KeyGuard(FallbackStore.open(settings, local), settings.shared(), local);
  }

  /// Whether rules of one name share their counters here and there.
  boolean countsWith(SharedStore other) {
    return this == other || isSameOutsideMemory(other.settings);
  }

  boolean isSameOutsideMemory(StoreSettings other) {
    return !other.url().equals(StoreSettings.MEMORY)
        && settings.url().equals(other.url())
        && settings.namespace().equals(other.namespace());
  }
}
