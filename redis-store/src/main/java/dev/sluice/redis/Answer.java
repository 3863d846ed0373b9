package dev.sluice.redis;

import dev.sluice.internal.algorithm.Bucket;
import dev.sluice.internal.algorithm.Claim;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.internal.store.Charge;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What the script said of one charge at {@code decidedAt}, with all times in nanoseconds. */
record Answer(long decidedAt, List<Reading> readings, long lockedFor) {
  /** One meter's part, in the terms of {@link Claim}. */
  record Reading(long remaining, long waitNanos, long reset, long next, long turn) {}

  static Answer read(Item item, long now, ByteBuffer reply) {
    int meters = item.terms.meters.size();
    List<Reading> readings = new ArrayList<>(meters);
    for (int i = 0; i < meters; i++) {
      long remaining = (long) reply.getDouble();
      readings.add(new Reading(remaining, time(reply), time(reply), time(reply), time(reply)));
    }
    return new Answer(now, readings, item.charge.policy().lockoutNanos() > 0 ? time(reply) : 0);
  }

  private static long time(ByteBuffer reply) {
    return Micros.toNanos(reply.getDouble());
  }

  void applyTo(Charge charge, List<Meter> meters, long age) {
    charge.clearAnswer();
    charge.markDecided(decidedAt + age);
    answer(charge, meters, age, -1);
    if (lockedFor > 0) {
      charge.lockedFor(less(lockedFor, age));
      answer(charge, meters, age, charge.policy().renewed());
    }
  }

  private void answer(Charge charge, List<Meter> meters, long age, int leftOut) {
    for (int i = 0; i < readings.size(); i++) {
      if (i == leftOut) {
        continue;
      }
      Reading reading = readings.get(i);
      charge.answer(
          meters.get(i),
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
    return nanos == Claim.NEVER ? nanos : Math.max(0, nanos - age);
  }

  /** When the leaky bucket would be empty if nobody else came; 0 if there is none. */
  long queueEnd(List<Meter> meters) {
    for (int i = 0; i < readings.size(); i++) {
      if (meters.get(i) instanceof Bucket bucket && bucket.paces()) {
        return decidedAt + readings.get(i).reset;
      }
    }
    return 0;
  }
}
