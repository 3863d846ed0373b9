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

  /// Equal for stores in which rules of one name share their counters.
  final Object place;

  final InFlight inFlight = new InFlight();

  SharedStore(StoreSettings settings) {
    this(settings, MemoryStore.open(settings));
  }

  SharedStore(StoreSettings settings, MemoryStore local) {
    this.settings = settings;
    this.place = settings.url().equals(StoreSettings.MEMORY) ? new Object() : placeOf(settings);
    this.local = local;
    this.main = new KeyGuard(FallbackStore.open(settings, local), settings.shared(), local);
  }

  static Object placeOf(StoreSettings settings) {
    return settings.namespace() + " " + settings.url();
  }
}
