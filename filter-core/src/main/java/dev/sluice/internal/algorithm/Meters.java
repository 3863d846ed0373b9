package dev.sluice.internal.algorithm;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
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
   * Returns a meter for each limit, in order. With no algorithm, a limit with a delay is a leaky
   * bucket, one with a burst a token bucket and any other a window.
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
    if (meters.stream().filter(meter -> meter.undelayed() > 0).count() > 1) {
      throw new IllegalArgumentException("only one limit can pace requests; leave out one delay");
    }
    return List.copyOf(meters);
  }

  /**
   * The window that counts a key's unsettled charges. They leave it when they leave the shortest
   * limit, and after a minute at most, so that one that is never settled does no lasting harm.
   */
  public static Limit unsettled(List<Limit> limits) {
    long nanos = TimeUnit.MINUTES.toNanos(1);
    for (Limit limit : limits) {
      nanos = Math.min(nanos, limit instanceof Bucket ? limit.spanNanos(0) : limit.periodNanos());
    }
    long period = TimeUnit.MILLISECONDS.toNanos(Math.ceilDiv(nanos, 1_000_000));
    return new Window("unsettled", Rate.of(Charge.MAX_COST, period, null), Limit.DEFAULT_SLICES);
  }

  private static Meter meter(Rate limit, @Nullable Algorithm algorithm, boolean first, int slices) {
    Long burst = limit.burst();
    Long delay = limit.delay();
    if (algorithm == null ? delay != null : algorithm == Algorithm.LEAKY_BUCKET && first) {
      return new Bucket(
          limit, burst != null ? burst : defaultQueue(limit), delay != null ? delay : 1);
    }
    if (delay != null) {
      throw new IllegalArgumentException(
          "only a leaky bucket's first limit has a delay; leave it out of "
              + limit
              + ", or name no algorithm");
    }
    if (algorithm == Algorithm.TOKEN_BUCKET || (algorithm == null && burst != null)) {
      return new Bucket(limit, burst != null ? burst : limit.count(), 0);
    }
    if (burst != null) {
      throw new IllegalArgumentException(
          algorithm == Algorithm.LEAKY_BUCKET
              ? "only a leaky bucket's first limit has a burst; leave it out of " + limit
              : "a sliding window has no burst; leave it out, or use the token-bucket algorithm");
    }
    return new Window("window", limit, slices);
  }

  private static long defaultQueue(Rate limit) {
    long leaving = Exact.mulAddDiv(limit.count(), DEFAULT_QUEUE_NANOS, 0, limit.periodNanos());
    return Math.max(1, Math.min(leaving, MAX_DEFAULT_QUEUE));
  }
}
