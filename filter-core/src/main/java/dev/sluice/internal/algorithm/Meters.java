package dev.sluice.internal.algorithm;

import dev.sluice.Algorithm;
import dev.sluice.spi.Limit;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Chooses the meter for each of a rule's limits, as its {@code algorithm} setting asks. */
public final class Meters {
  private static final long DEFAULT_QUEUE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long MAX_DEFAULT_QUEUE = 16;

  private Meters() {}

  /**
   * Returns a meter for each limit, in order. With no algorithm, a limit with a burst is a token
   * bucket and any other a window.
   *
   * @throws IllegalArgumentException if the limits do not suit this algorithm or each other
   */
  public static List<Limit> of(
      List<Rate> limits, @Nullable Algorithm algorithm, int slices, ZoneId zone) {
    List<Limit> meters = new ArrayList<>();
    Set<Object> periods = new HashSet<>();
    boolean first = true;
    for (Rate limit : limits) {
      CalendarUnit calendar = limit.calendar();
      if (!periods.add(calendar != null ? calendar : limit.periodNanos())) {
        throw new IllegalArgumentException(
            limit + " has the period of another limit; keep the stricter of the two");
      }
      if (calendar != null) {
        meters.add(new Quota(limit, calendar, zone));
      } else {
        meters.add(meter(limit, algorithm, first, slices));
        first = false;
      }
    }
    return List.copyOf(meters);
  }

  private static Meter meter(Rate limit, @Nullable Algorithm algorithm, boolean first, int slices) {
    Long burst = limit.burst();
    if (algorithm == Algorithm.LEAKY_BUCKET && first) {
      return new Bucket(limit, burst != null ? burst : defaultQueue(limit), true);
    }
    if (algorithm == Algorithm.TOKEN_BUCKET || (algorithm == null && burst != null)) {
      return new Bucket(limit, burst != null ? burst : limit.count(), false);
    }
    if (burst != null) {
      throw new IllegalArgumentException(
          algorithm == Algorithm.LEAKY_BUCKET
              ? "only a leaky bucket's first limit has a burst; leave it out of " + limit
              : "a sliding window has no burst; leave it out, or use the token-bucket algorithm");
    }
    return new Window(limit, slices);
  }

  private static long defaultQueue(Rate limit) {
    long leaving = Exact.mulAddDiv(limit.count(), DEFAULT_QUEUE_NANOS, 0, limit.periodNanos());
    return Math.max(1, Math.min(leaving, MAX_DEFAULT_QUEUE));
  }
}
