package dev.sluice.spi;

import dev.sluice.internal.algorithm.MeterGauge;
import java.util.function.Supplier;

/// Measures how much of one limit one client uses, with no store.
public interface Gauge {
  /// Makes a gauge for each new client. All that it makes are for one thread.
  static Supplier<Gauge> of(Limit limit) {
    return MeterGauge.of(limit);
  }

  /// Takes a cost, and returns the units then in use; or one over the capacity if it does not fit.
  ///
  /// @param now in nanoseconds since the epoch; it must never go back
  /// @param refunded whether to give the cost back at once
  long take(long now, long cost, boolean refunded);
}
