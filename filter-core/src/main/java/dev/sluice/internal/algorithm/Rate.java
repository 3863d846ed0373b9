package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/**
 * A limit as written, before an algorithm is chosen for it.
 *
 * @param count the units per period
 * @param periodNanos the period; for a calendar quota, its usual length
 * @param calendar the unit of a calendar quota
 * @param burst the burst, if one was written
 * @param delay how many of a leaky bucket's burst go at once, if that was written
 * @param firstDay the day on which a calendar month starts
 */
public record Rate(
    long count,
    long periodNanos,
    @Nullable CalendarUnit calendar,
    @Nullable Long burst,
    @Nullable Long delay,
    long firstDay) {
  private static final long MAX_COUNT = 1_000_000_000_000L;

  public Rate {
    if (count < 1) {
      throw new IllegalArgumentException(
          "the count must be at least 1, as in 1/s; to refuse every request, write limit = 0");
    }
    if (count > MAX_COUNT) {
      throw new IllegalArgumentException("the count must be at most 1000000000000");
    }
    if (burst != null && (burst < 1 || burst > MAX_COUNT)) {
      throw new IllegalArgumentException("the burst must be from 1 to 1000000000000");
    }
    if (burst != null && calendar != null) {
      throw new IllegalArgumentException(
          "a calendar quota has no burst; add a second limit, as in 5/s burst 20, 1000/"
              + calendar);
    }
    if (delay != null && (burst == null || delay < 1 || delay > burst)) {
      throw new IllegalArgumentException(
          "delay is how many of the burst go at once, from 1 to all; write it as in 10/s burst 20 delay 8");
    }
    if (firstDay < 1 || firstDay > 31) {
      throw new IllegalArgumentException(
          "a month starts on a day from 1 to 31, as in calendar-month from 17");
    }
  }

  /** A limit that is no calendar quota, and has no delay. */
  public static Rate of(long count, long periodNanos, @Nullable Long burst) {
    return new Rate(count, periodNanos, null, burst, null, 1);
  }

  @Override
  public String toString() {
    String period = calendar != null ? calendar.toString() : Durations.format(periodNanos);
    return count
        + "/"
        + period.replaceFirst("^1(?=[a-z])", "")
        + (firstDay == 1 ? "" : " from " + firstDay)
        + (burst == null ? "" : " burst " + burst)
        + (delay == null ? "" : " delay " + delay);
  }
}
