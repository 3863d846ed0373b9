package dev.sluice.internal.algorithm;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.concurrent.TimeUnit;

/**
 * A count that starts afresh with each period of the calendar. The state expires with the period,
 * and {@code time} is its first hit.
 */
public final class Quota extends Meter {
  private record Period(long start, long end) {}

  private final CalendarUnit unit;
  private final ZoneId zone;

  // The calendar is slow and nearly every call asks about the same period.
  private volatile Period known = new Period(0, 0);

  Quota(Limit limit, CalendarUnit unit, ZoneId zone) {
    super(unit.toString(), limit, limit.count());
    this.unit = unit;
    this.zone = zone;
  }

  /** The start of the period that holds {@code now}. */
  public long start(long now) {
    return period(now).start;
  }

  /** The start of the first period after {@code now}. */
  public long end(long now) {
    return period(now).end;
  }

  @Override
  public long spanNanos(long now) {
    Period period = period(now);
    return period.end - period.start;
  }

  @Override
  public boolean decide(State state, long now, Claim claim, boolean take) {
    boolean live = now < state.expiry();
    long used = live ? state.used() : 0;
    long end = live ? state.expiry() : end(now);
    long cost = claim.cost();
    boolean room = used + cost <= capacity();
    long wait = 0;
    if (!room) {
      wait = cost > capacity() ? Claim.NEVER : end - now;
    } else if (take) {
      used += cost;
      state.set(end, live ? state.time() : now, used, 0);
    }
    long reset = used == 0 ? 0 : end - now;
    claim.answer(this, Math.max(0, capacity() - used), wait, reset, reset);
    return room;
  }

  @Override
  public boolean refund(State state, long now, long cost, long takenAt) {
    if (now >= state.expiry() || takenAt < state.time()) {
      return false;
    }
    long used = Math.max(0, state.used() - cost);
    state.set(used == 0 ? 0 : state.expiry(), state.time(), used, 0);
    return true;
  }

  @Override
  public String toString() {
    return limit() + " (" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone) + ")";
  }

  private Period period(long now) {
    Period period = known;
    if (now < period.start || now >= period.end) {
      ZonedDateTime start = unit.start(Instant.ofEpochSecond(0, now).atZone(zone));
      period = new Period(nanos(start), nanos(unit.next(start)));
      while (period.end <= now) {
        // Where clocks went back across midnight, the date repeats in a period already begun.
        start = unit.next(start);
        period = new Period(nanos(start), nanos(unit.next(start)));
      }
      known = period;
    }
    return period;
  }

  private static long nanos(ZonedDateTime time) {
    return TimeUnit.SECONDS.toNanos(time.toEpochSecond());
  }
}
