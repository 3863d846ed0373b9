package dev.sluice.redis;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Guard;
import dev.sluice.spi.Limit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What the script said of one charge at {@code decidedAt}, with all times in nanoseconds. */
record Answer(long decidedAt, List<Reading> readings, long lockedFor, boolean newKey) {
  /** One limit's part, in the terms of {@link Charge}. */
  record Reading(long remaining, long waitNanos, long reset, long next, long turn) {}

  static Answer read(Item item, long now, ByteBuffer reply) {
    int limits = item.terms.limits.size();
    List<Reading> readings = new ArrayList<>(limits);
    for (int i = 0; i < limits; i++) {
      long remaining = (long) reply.getDouble();
      readings.add(new Reading(remaining, time(reply), time(reply), time(reply), time(reply)));
    }
    long lockedFor = item.charge.policy().lockoutNanos() > 0 ? time(reply) : 0;
    return new Answer(now, readings, lockedFor, item.guard != 0 && reply.get() != 0);
  }

  private static long time(ByteBuffer reply) {
    return Micros.toNanos(reply.getDouble());
  }

  void applyTo(Charge charge, List<Limit> limits, long age) {
    charge.clearAnswer();
    charge.markDecided(decidedAt + age);
    Guard guard = charge.guard();
    if (guard != null) {
      guard.answer(newKey, readings.stream().mapToLong(Reading::reset).reduce(0, Math::max));
    }
    answer(charge, limits, age, -1);
    if (lockedFor > 0) {
      charge.lockedFor(less(lockedFor, age));
      answer(charge, limits, age, charge.policy().renewed());
    }
  }

  private void answer(Charge charge, List<Limit> limits, long age, int leftOut) {
    for (int i = 0; i < readings.size(); i++) {
      if (i == leftOut) {
        continue;
      }
      Reading reading = readings.get(i);
      charge.answer(
          limits.get(i),
          reading.remaining,
          less(reading.waitNanos, age),
          less(reading.reset, age),
          less(reading.next, age));
      if (reading.turn > 0) {
        charge.offerTurn(less(reading.turn, age));
      }
    }
  }

  private static long less(long nanos, long age) {
    return nanos == Charge.NEVER ? nanos : Math.max(0, nanos - age);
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
