package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/**
 * A limit as written, before an algorithm is chosen for it.
 *
 * @param count the units per period
 * @param periodNanos the period; for a calendar quota, its usual length
 * @param calendar the unit of a calendar quota
 * @param burst the burst, if one was written
 */
public record Rate(
    long count, long periodNanos, @Nullable CalendarUnit calendar, @Nullable Long burst) {
  private static final long MAX_COUNT = 1_000_000_000;

  public Rate {
    if (count < 1) {
      throw new IllegalArgumentException(
          "the count must be at least 1, as in 1/s; to shut a path, deny it in the application");
    }
    if (count > MAX_COUNT) {
      throw new IllegalArgumentException("the count must be at most 1000000000");
    }
    if (burst != null && (burst < 1 || burst > MAX_COUNT)) {
      throw new IllegalArgumentException("the burst must be from 1 to 1000000000");
    }
    if (burst != null && calendar != null) {
      throw new IllegalArgumentException(
          "a calendar quota has no burst; add a second limit, as in 5/s burst 20, 1000/"
              + calendar);
    }
  }

  @Override
  public String toString() {
    String period = calendar != null ? calendar.toString() : Durations.format(periodNanos);
    return count
        + "/"
        + period.replaceFirst("^1(?=[a-z])", "")
        + (burst == null ? "" : " burst " + burst);
  }
}
