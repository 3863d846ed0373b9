package dev.sluice.internal.algorithm;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One limit under one algorithm: arithmetic on a key's state, with no clock, lock or map. */
public abstract sealed class Meter implements Limit permits Bucket, Window, Quota {
  /** What to do with a charge, besides answering it. */
  public enum Mode {
    CHECK,
    /** Takes the cost if it fits. */
    TAKE,
    /** Takes the cost even past the limit. What does not fit is a debt. */
    OVERDRAW
  }

  /** The most that a state can hold, debt included: over four times the largest limit. */
  public static final long MAX_USED = (1L << 42) - 1;

  /** No state lasts longer, so that no time overflows. */
  static final long LONGEST_NANOS = Duration.ofDays(36_525).toNanos();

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
   * Answers a charge at the elapsed time {@code now}, when the wall clock shows {@link
   * Charge#decidedAt}. Even a check may bring a live state up to date.
   *
   * @return the units that were left before this charge; negative past the limit
   */
  public abstract long decide(State state, long now, Charge charge, Mode mode);

  /**
   * Gives back so many of a taken charge's units, as far as they still count.
   *
   * @return whether anything was given back
   */
  public abstract boolean refund(State state, long now, long wall, Charge charge, long units);

  /** The length of so many periods. */
  final long periods(long count) {
    return count == 0 ? 0 : Math.min(Exact.mulAddDiv(count, periodNanos(), 0, 1), LONGEST_NANOS);
  }
}
