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
  /// @param clientHash a [step's][Rehearsal.Step#clientHash]
  /// @param now in nanoseconds since the epoch; it must never go back
  /// @param refunded whether to give the cost back at once
  long take(long clientHash, long now, long cost, boolean refunded);

  /// The memory that it holds.
  long bytes();

  /// Gives back the memory of the clients whose allowance is whole again.
  void sweep(long now);

  /// Whether it has forgotten a live count, so that it may have shown too little.
  boolean hasForgotten();
}
