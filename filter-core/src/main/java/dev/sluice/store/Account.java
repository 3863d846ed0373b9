package dev.sluice.store;

import dev.sluice.algorithm.Claim;
import dev.sluice.algorithm.Durations;
import dev.sluice.algorithm.Label;
import dev.sluice.algorithm.Meter;
import dev.sluice.algorithm.Quota;

/**
 * One rule's counters and lockout for one key. They share a stripe, whose lock the caller holds.
 *
 * <p>A lockout is a state of its own: {@code time} is its end, {@code used} its reach, and {@code
 * extra} the owner's pardon as it stood at the start. It outlives the counters, so that its end can
 * clear those within its reach: the longest period that was used up, in seconds. Were it to clear
 * longer ones or quotas too, a client could renew them by tripping a short limit.
 */
final class Account {
  private static final long LOCKOUT = Label.of("lockout").id();

  private Account() {}

  /** Answers a charge without taking it. Unless it is only a look, a refusal leaves its mark. */
  static void check(Stripe stripe, long hash, long pardon, Charge charge, long now, boolean look) {
    Policy policy = charge.policy();
    long lockedFor = policy.lockoutNanos() == 0 ? 0 : lockedFor(stripe, hash, pardon, policy, now);
    boolean room = true;
    for (Meter meter : policy.meters) {
      boolean found = stripe.seek(counter(hash, meter));
      if (!meter.decide(stripe, now, charge, false)) {
        room = false;
        if (found && !look) {
          stripe.setHeat(Stripe.HOTTEST);
        }
      }
    }
    if (lockedFor == 0
        && !room
        && !look
        && policy.lockoutNanos() > 0
        && !charge.settledLater()
        && charge.canEverPass()) {
      lock(stripe, hash, pardon, policy, charge.cost(), now);
      lockedFor = policy.lockoutNanos();
    }
    if (lockedFor > 0) {
      charge.lockedFor(Math.max(lockedFor, waitBeyondReach(stripe, hash, charge, now)));
    }
  }

  /** Takes a charge from each counter that has room. With several, check it first. */
  static void take(Stripe stripe, long hash, Charge charge, long now) {
    Policy policy = charge.policy();
    for (Meter meter : policy.meters) {
      long key = counter(hash, meter);
      boolean found = stripe.seek(key);
      meter.decide(stripe, now, charge, true);
      if (charge.fits()) {
        stripe.save(key, found, Stripe.heat(stripe.used(), meter.capacity()), policy, meter, now);
      } else if (found) {
        stripe.setHeat(Stripe.HOTTEST);
      }
    }
  }

  static void refund(Stripe stripe, long hash, Charge charge, long now) {
    Policy policy = charge.policy();
    boolean recent = false;
    for (Meter meter : policy.meters) {
      long key = counter(hash, meter);
      if (stripe.seek(key) && meter.refund(stripe, now, charge.cost(), charge.decidedAt())) {
        recent |= now - charge.decidedAt() < meter.limit().periodNanos();
        stripe.save(key, true, Stripe.heat(stripe.used(), meter.capacity()), policy, meter, now);
      }
    }
    if (recent && policy.lockoutNanos() > 0 && stripe.seek(lockout(hash)) && now < stripe.time()) {
      stripe.remove(lockout(hash));
    }
  }

  static void keep(Stripe stripe, long hash, long pardon, Policy policy, long now) {
    if (lockedFor(stripe, hash, pardon, policy, now) == 0) {
      lock(stripe, hash, pardon, policy, 1, now);
    }
  }

  static void clear(Stripe stripe, long hash, Policy policy) {
    clear(stripe, hash, policy, Long.MAX_VALUE);
  }

  private static void clear(Stripe stripe, long hash, Policy policy, long reach) {
    for (Meter meter : policy.meters) {
      if (reachOf(meter) <= reach) {
        stripe.remove(counter(hash, meter));
      }
    }
    stripe.remove(lockout(hash));
  }

  /** The time left of a lockout. One that has ended or been pardoned is cleared on the way. */
  private static long lockedFor(Stripe stripe, long hash, long pardon, Policy policy, long now) {
    if (!stripe.seek(lockout(hash)) || now >= stripe.expiry()) {
      return 0;
    }
    if (now >= stripe.time()) {
      clear(stripe, hash, policy, stripe.used());
    } else if (pardon > stripe.extra()) {
      clear(stripe, hash, policy);
    } else {
      return stripe.time() - now;
    }
    return 0;
  }

  /** Starts a lockout if a counter has no room for the cost. */
  private static void lock(
      Stripe stripe, long hash, long pardon, Policy policy, long cost, long now) {
    long end = now + policy.lockoutNanos();
    long expiry = end;
    long reach = -1;
    for (Meter meter : policy.meters) {
      stripe.seek(counter(hash, meter));
      if (!meter.decide(stripe, now, new Claim(cost), false)) {
        reach = Math.max(reach, meter instanceof Quota ? 0 : reachOf(meter));
      }
      expiry = Math.max(expiry, stripe.expiry());
    }
    if (reach >= 0) {
      boolean found = stripe.seek(lockout(hash));
      stripe.set(expiry, end, reach, pardon);
      stripe.save(lockout(hash), found, Stripe.HOTTEST, policy, null, now);
    }
  }

  /** The wait for the counters that the lockout's end will not clear. */
  private static long waitBeyondReach(Stripe stripe, long hash, Charge charge, long now) {
    stripe.seek(lockout(hash));
    long reach = stripe.used();
    Claim claim = new Claim(charge.cost());
    for (Meter meter : charge.policy().meters) {
      if (reachOf(meter) > reach) {
        stripe.seek(counter(hash, meter));
        meter.decide(stripe, now, claim, false);
      }
    }
    return claim.waitNanos() == Claim.NEVER ? 0 : claim.waitNanos();
  }

  private static long reachOf(Meter meter) {
    return meter instanceof Quota
        ? Long.MAX_VALUE
        : Durations.ceilSeconds(meter.limit().periodNanos());
  }

  // The low bit is set because 0 marks an empty slot.
  private static long counter(long hash, Meter meter) {
    return (hash ^ meter.counter().id()) | 1;
  }

  private static long lockout(long hash) {
    return (hash ^ LOCKOUT) | 1;
  }
}
