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
 * A count that starts afresh with each period of the calendar. It goes by the wall clock: {@code
 * time} is the period's first hit, and its end is the expiry plus {@code extra}.
 *
 * <p>What was overdrawn is a debt, with which the next period starts. The ring holds it, because
 * usage above a limit that was lowered is none.
 */
final class Quota extends Meter {
  private record Period(long start, long end) {}

  private final CalendarUnit unit;
  private final int firstDay;
  private final ZoneId zone;

  // The calendar is slow and nearly every call asks about the same period.
  private volatile Period known = new Period(0, 0);

  Quota(Rate rate, CalendarUnit unit, ZoneId zone) {
    super(unit.toString(), rate, rate.count());
    this.unit = unit;
    this.firstDay = (int) rate.firstDay();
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
  public long decide(State state, long now, Charge charge, Mode mode) {
    long wall = charge.decidedAt();
    long count = capacity();
    long first = state.time();
    long used = state.used();
    long debt = debt(state);
    long end = end(state);
    if (wall >= end) {
      long since = end;
      first = wall;
      end = periodEnd(wall);
      debt = now < state.expiry() ? debt : 0;
      long skipped = debt == 0 ? 0 : Math.max(0, (end - since - periodNanos() / 2) / periodNanos());
      used = skipped > debt / count ? 0 : debt - skipped * count;
      debt = Math.max(0, used - count);
    } else if (first > wall || state.expiry() - now < end - wall) {
      // The clock went back. Usage from the future counts in the period that it shows now.
      end = first > wall ? periodEnd(wall) : end;
      first = Math.min(first, wall);
      write(state, now - wall, first, end, used, debt);
    }

    long before = count - used;
    long cost = Math.min(charge.cost(), mode == Mode.OVERDRAW ? MAX_USED - used : Long.MAX_VALUE);
    long wait = 0;
    if (cost > before && mode != Mode.OVERDRAW) {
      wait = charge.waitAt(this, renewal(end, debt + cost - Math.max(0, before)) - wall);
    } else if (mode != Mode.CHECK && cost > 0) {
      used += cost;
      debt += Math.clamp(cost - before, 0, cost);
      write(state, now - wall, first, end, used, debt);
    }
    long reset = used == 0 ? 0 : renewal(end, debt + count) - wall;
    long next = used == 0 ? 0 : renewal(end, debt + 1) - wall;
    charge.answer(this, count - used, wait, reset, next);
    return before;
  }

  @Override
  public boolean refund(State state, long now, long wall, Charge charge, long units) {
    if (wall >= end(state) || charge.decidedAt() < state.time()) {
      return false;
    }
    if (units >= state.used()) {
      state.set(0, 0, 0, 0);
    } else {
      long debt = Math.max(0, debt(state) - units);
      write(state, now - wall, state.time(), end(state), state.used() - units, debt);
    }
    return true;
  }

  private static long end(State state) {
    return state.expiry() + state.extra();
  }

  /** What a state owes. A larger plan covers it. */
  private long debt(State state) {
    long over = state.used() - capacity();
    return over <= 0 ? 0 : Math.min(over, Ring.hitsSince(state.ring(), 0));
  }

  private void write(State state, long wallToElapsed, long first, long end, long used, long debt) {
    long expiry = renewal(end, debt + capacity()) + wallToElapsed;
    state.set(expiry, first, used, end - expiry);
    state.setRing(debt == 0 ? null : Ring.push(null, 0, debt, 1));
  }

  /** When the periods from {@code end} on will have given so many units. */
  private long renewal(long end, long units) {
    return units <= capacity()
        ? end
        : periodStart(end + periods((units - 1) / capacity()) + periodNanos() / 2);
  }

  @Override
  public String toString() {
    return text() + " (" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone) + ")";
  }

  private Period period(long now) {
    Period period = known;
    if (now < period.start || now >= period.end) {
      ZonedDateTime start = unit.start(Instant.ofEpochSecond(0, now).atZone(zone), firstDay);
      period = new Period(nanos(start), nanos(unit.next(start, firstDay)));
      while (period.end <= now) {
        // Where clocks went back across midnight, the date repeats in a period already begun.
        start = unit.next(start, firstDay);
        period = new Period(nanos(start), nanos(unit.next(start, firstDay)));
      }
      known = period;
    }
    return period;
  }

  private static long nanos(ZonedDateTime time) {
    return TimeUnit.SECONDS.toNanos(time.toEpochSecond());
  }
}
