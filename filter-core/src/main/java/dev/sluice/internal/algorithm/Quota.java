package dev.sluice.internal.algorithm;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A count that starts afresh with each period of the calendar. The state expires with the period,
 * and {@code time} is its first hit.
 */
final class Quota extends Meter {
  private record Period(long start, long end) {}

  private final CalendarUnit unit;
  private final ZoneId zone;

  // The calendar is slow and nearly every call asks about the same period.
  private volatile Period known = new Period(0, 0);

  Quota(Rate rate, CalendarUnit unit, ZoneId zone) {
    super(unit.toString(), rate, rate.count());
    this.unit = unit;
    this.zone = zone;
  }

  @Override
  public @Nullable Algorithm algorithm() {
    return null;
  }

  @Override
  public long periodStart(long now) {
    return period(now).start;
  }

  @Override
  public long periodEnd(long now) {
    return period(now).end;
  }

  @Override
  public long spanNanos(long now) {
    Period period = period(now);
    return period.end - period.start;
  }

  @Override
  public boolean decide(State state, long now, Charge charge, boolean take) {
    boolean live = now < state.expiry();
    long used = live ? state.used() : 0;
    long end = live ? state.expiry() : periodEnd(now);
    long cost = charge.cost();
    boolean room = used + cost <= capacity();
    long wait = 0;
    if (!room) {
      wait = cost > capacity() ? Charge.NEVER : end - now;
    } else if (take) {
      used += cost;
      state.set(end, live ? state.time() : now, used, 0);
    }
    long reset = used == 0 ? 0 : end - now;
    charge.answer(this, Math.max(0, capacity() - used), wait, reset, reset);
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
    return text() + " (" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone) + ")";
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
