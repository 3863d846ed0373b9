package dev.sluice.spi;

import dev.sluice.internal.store.TableGauge;

/// Measures how much of one limit the clients of a [Rehearsal] use. It is for one thread.
public interface Gauge {
  /// A gauge that forgets the least used counts beyond so many bytes.
  static Gauge of(Limit limit, long maxBytes) {
    return new TableGauge(limit, maxBytes);
  }

  /// Takes a cost, and returns the units then in use; or one over the capacity if it does not fit.
  ///
  /// @param client a [step's][Rehearsal.Step#client]
  /// @param now in nanoseconds since the epoch; it must never go back
  /// @param refunded whether to give the cost back at once
  long take(long client, long now, long cost, boolean refunded);

  /// Whether it has forgotten a live count, so that it may have shown too little.
  boolean hasForgotten();
}
