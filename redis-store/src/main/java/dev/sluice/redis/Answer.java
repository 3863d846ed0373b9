package dev.sluice.redis;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Guard;
import dev.sluice.spi.Limit;
import dev.sluice.spi.RemoteStore.Count;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What the script said of one charge at {@code decidedAt}, with all times in nanoseconds.
 *
 * @param lockedFor the time left of a lockout; negative if the charge should retry soon
 */
record Answer(long decidedAt, List<Reading> readings, long lockedFor, boolean newKey) {
  /** One limit's part, in the terms of {@link Charge#answer}. */
  record Reading(long left, long waitNanos, long reset, long next, long turn) {}

  static Answer read(Item item, long now, ByteBuffer reply) {
    List<Reading> readings = new ArrayList<>(item.policy.limits.size());
    for (Limit limit : item.policy.limits) {
      long left = (long) reply.getDouble();
      long wait = time(reply, limit, now);
      long reset = time(reply, limit, now);
      readings.add(
          new Reading(left, wait, reset, time(reply, limit, now), time(reply, limit, now)));
    }
    long lockedFor = item.countsUnsettled ? Micros.toNanos(reply.getDouble()) : 0;
    return new Answer(now, readings, lockedFor, item.guard != Item.UNGUARDED && reply.get() != 0);
  }

  static Answer readLockout(long now, ByteBuffer reply) {
    return new Answer(now, List.of(), Micros.toNanos(reply.getDouble()), false);
  }

  /** Redis has no calendar, so for the start of a far period it sends a time within it, negated. */
  private static long time(ByteBuffer reply, Limit limit, long now) {
    long nanos = Micros.toNanos(reply.getDouble());
    return nanos >= 0 ? nanos : limit.periodStart(now - nanos) - now;
  }

  void applyTo(Charge charge, List<Limit> limits, long age) {
    charge.clearAnswer();
    charge.markDecided(decidedAt + age);
    Guard guard = charge.guard();
    if (guard != null) {
      guard.answer(newKey);
    }
    for (int i = 0; i < readings.size(); i++) {
      Reading reading = readings.get(i);
      charge.answer(
          limits.get(i),
          reading.left,
          charge.waitAt(limits.get(i), less(reading.waitNanos, age)),
          less(reading.reset, age),
          less(reading.next, age));
      if (reading.turn > 0) {
        charge.offerTurn(less(reading.turn, age));
      }
    }
    if (lockedFor > 0) {
      charge.lockedFor(less(lockedFor, age));
    } else if (lockedFor < 0) {
      charge.retrySoon();
    }
  }

  boolean fits() {
    for (Reading reading : readings) {
      if (reading.waitNanos != 0) {
        return false;
      }
    }
    return lockedFor == 0;
  }

  List<Count> counts(List<Limit> limits) {
    List<Count> counts = new ArrayList<>(readings.size());
    for (int i = 0; i < readings.size(); i++) {
      counts.add(new Count(limits.get(i).capacity() - readings.get(i).left, readings.get(i).reset));
    }
    return counts;
  }

  private static long less(long nanos, long age) {
    return Math.max(0, nanos - age);
  }

  /** When the leaky bucket would be empty if nobody else came; 0 if there is none. */
  long queueEnd(List<Limit> limits) {
    for (int i = 0; i < readings.size(); i++) {
      if (limits.get(i).algorithm() == Algorithm.LEAKY_BUCKET) {
        return decidedAt + readings.get(i).reset;
      }
    }
    return 0;
  }
}
