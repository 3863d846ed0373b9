package dev.sluice.internal.algorithm;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Chooses the meter for each of a rule's limits, as its {@code algorithm} setting asks. */
public enum Scheme {
  /** No algorithm was named: a limit with a burst is a token bucket, any other a window. */
  BY_LIMIT,
  SLIDING_WINDOW,
  TOKEN_BUCKET,
  LEAKY_BUCKET;

  public static final int DEFAULT_SLICES = 100;
  public static final int MAX_SLICES = 1_000;

  private static final long DEFAULT_QUEUE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long MAX_DEFAULT_QUEUE = 16;

  /**
   * Returns a meter for each limit, in order.
   *
   * @throws IllegalArgumentException if the limits do not suit this algorithm or each other
   */
  public List<Meter> meters(List<Limit> limits, int slices, ZoneId zone) {
    List<Meter> meters = new ArrayList<>();
    Set<Object> periods = new HashSet<>();
    boolean first = true;
    for (Limit limit : limits) {
      CalendarUnit calendar = limit.calendar();
      if (!periods.add(calendar != null ? calendar : limit.periodNanos())) {
        throw new IllegalArgumentException(
            limit + " has the period of another limit; keep the stricter of the two");
      }
      if (calendar != null) {
        meters.add(new Quota(limit, calendar, zone));
      } else {
        meters.add(meter(limit, first, slices));
        first = false;
      }
    }
    return List.copyOf(meters);
  }

  private Meter meter(Limit limit, boolean first, int slices) {
    Long burst = limit.burst();
    if (this == LEAKY_BUCKET && first) {
      return new Bucket(limit, burst != null ? burst : defaultQueue(limit), true);
    }
    if (this == TOKEN_BUCKET || (this == BY_LIMIT && burst != null)) {
      return new Bucket(limit, burst != null ? burst : limit.count(), false);
    }
    if (burst != null) {
      throw new IllegalArgumentException(
          this == LEAKY_BUCKET
              ? "only a leaky bucket's first limit has a burst; leave it out of " + limit
              : "a sliding window has no burst; leave it out, or use the token-bucket algorithm");
    }
    return new Window(limit, slices);
  }

  private static long defaultQueue(Limit limit) {
    long leaving = Exact.mulAddDiv(limit.count(), DEFAULT_QUEUE_NANOS, 0, limit.periodNanos());
    return Math.max(1, Math.min(leaving, MAX_DEFAULT_QUEUE));
  }
}
