package dev.sluice.internal.algorithm;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import org.jspecify.annotations.Nullable;

/** One limit under one algorithm: arithmetic on a key's state, with no clock, lock or map. */
public abstract sealed class Meter implements Limit permits Bucket, Window, Quota {
  private final String counter;
  private final long counterId;
  private final Rate rate;
  private final long capacity;
  private final String capacityText;

  Meter(String counter, Rate rate, long capacity) {
    this.counter = counter;
    this.counterId = Digest.of(counter);
    this.rate = rate;
    this.capacity = capacity;
    this.capacityText = Long.toString(capacity);
  }

  @Override
  public final String text() {
    return rate.toString();
  }

  @Override
  public final String counter() {
    return counter;
  }

  @Override
  public final long count() {
    return rate.count();
  }

  @Override
  public final long periodNanos() {
    return rate.periodNanos();
  }

  @Override
  public final long capacity() {
    return capacity;
  }

  @Override
  public final String capacityText() {
    return capacityText;
  }

  /** The {@link Digest} of the counter's name. */
  public final long counterId() {
    return counterId;
  }

  // The text says all but the slices.
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Meter meter
        && sliceNanos() == meter.sliceNanos()
        && toString().equals(meter.toString());
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(counterId + 31 * capacity + rate.count());
  }

  /**
   * Answers a charge and, if {@code take} is set and the charge fits, takes its cost.
   *
   * @return whether the limit has room for the cost, even if the caller cannot wait for its turn
   */
  public abstract boolean decide(State state, long now, Charge charge, boolean take);

  /**
   * Gives back a cost taken at {@code takenAt}, as far as it still counts.
   *
   * @return whether anything was given back
   */
  public abstract boolean refund(State state, long now, long cost, long takenAt);
}
