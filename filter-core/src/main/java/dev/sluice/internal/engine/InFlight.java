package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Key;
import java.util.concurrent.ConcurrentHashMap;

/// Counts each key's requests in flight on this node. A key with none takes no memory.
final class InFlight {
  /// What a request holds until it ends.
  record Place(String counter, Key key) {}

  private final ConcurrentHashMap<Place, Long> taken = new ConcurrentHashMap<>();

  /// Takes a place, if fewer than so many are taken.
  boolean enter(Place place, long most) {
    boolean[] entered = {false};
    taken.compute(
        place,
        (_, count) -> {
          long before = requireNonNullElse(count, 0L);
          entered[0] = before < most;
          return entered[0] ? Long.valueOf(before + 1) : count;
        });
    return entered[0];
  }

  void leave(Place place) {
    taken.computeIfPresent(place, (_, count) -> count == 1 ? null : count - 1);
  }

  long count(Place place) {
    return taken.getOrDefault(place, 0L);
  }
}
