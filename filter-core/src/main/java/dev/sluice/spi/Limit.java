package dev.sluice.spi;

import dev.sluice.Algorithm;
import dev.sluice.internal.algorithm.LimitSyntax;
import dev.sluice.internal.algorithm.Meters;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One limit under one algorithm, as a store sees it. Limits come from [#parse] alone, and compare
/// by value. Times are nanoseconds, and moments count from the epoch.
public interface Limit {
  int DEFAULT_SLICES = 100;
  int MAX_SLICES = 1_000;

  /// Reads limits as users write them, such as `10/s burst 20, 1000/calendar-day`.
  ///
  /// @param algorithm null if none was named, so that each limit's form chooses
  /// @param slices how finely a sliding window is cut
  /// @param zone the zone of calendar quotas
  /// @throws IllegalArgumentException with what to write instead
  static List<Limit> parse(String text, @Nullable Algorithm algorithm, int slices, ZoneId zone) {
    return Meters.of(LimitSyntax.parse(text), algorithm, slices, zone);
  }

  /// The algorithm, or null for a calendar quota.
  @Nullable Algorithm algorithm();

  /// The limit as a user would write it. `toString` adds the algorithm or zone.
  String text();

  /// Names the algorithm and period. Limits of one rule with the same counter share their usage.
  String counter();

  /// The units in each period.
  long count();

  /// The period; for a calendar quota, its usual length.
  long periodNanos();

  /// The most that can be left: the count, or a bucket's burst.
  long capacity();

  /// The capacity as a header value, made once.
  String capacityText();

  /// The time over which the capacity is given, around `now`.
  long spanNanos(long now);

  /// The width of a sliding window's slice: 1 where each hit is kept apart. Otherwise 0.
  default long sliceNanos() {
    return 0;
  }

  /// How many units a leaky bucket lets go at once: 1 unless a `delay` was written. Otherwise 0.
  default long undelayed() {
    return 0;
  }

  /// The wait of the last request that a leaky bucket takes in. Otherwise 0.
  default long longestDelayNanos() {
    return 0;
  }

  /// The start of the calendar period that holds `now`. Other limits have one endless period.
  default long periodStart(long now) {
    return Long.MIN_VALUE;
  }

  /// The start of the first calendar period after `now`.
  default long periodEnd(long now) {
    return Long.MAX_VALUE;
  }
}
