package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Digest;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;

/**
 * One rule's counters and lockout for one key. They share a stripe, whose lock the caller holds.
 *
 * <p>A lockout is a state of its own: {@code time} is its end, and {@code extra} the owner's pardon
 * as it stood at the start. It outlives the counters, so that its end can clear one.
 */
final class Counters {
  private static final long LOCKOUT = Digest.of("lockout");

  private Counters() {}

  /** Answers a charge without taking it. Unless it is only a look, a refusal leaves its mark. */
  static void check(Stripe stripe, long hash, long pardon, Charge charge, long now, boolean look) {
    Policy policy = charge.policy();
    long lockedFor = policy.lockoutNanos() == 0 ? 0 : lockedFor(stripe, hash, pardon, policy, now);
    boolean room = true;
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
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
      lock(stripe, hash, pardon, policy, now);
      lockedFor = policy.lockoutNanos();
    }
    if (lockedFor > 0) {
      charge.lockedFor(lockedFor);
      // The limits that outlast the lockout may have a longer wait.
      for (int i = 0; i < policy.limits().size(); i++) {
        if (i != policy.renewed()) {
          stripe.seek(counter(hash, meter(policy, i)));
          meter(policy, i).decide(stripe, now, charge, false);
        }
      }
    }
  }

  /** Takes a charge from each counter that has room. With several, check it first. */
  static void take(Stripe stripe, long hash, Charge charge, long now) {
    Policy policy = charge.policy();
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
      long key = counter(hash, meter);
      boolean found = stripe.seek(key);
      meter.decide(stripe, now, charge, true);
      if (charge.fits()) {
        int heat = Stripe.heat(stripe.used(), meter.capacity()) | (found ? Stripe.RETURNED : 0);
        stripe.save(key, found, heat, policy, meter, now);
      } else if (found) {
        stripe.setHeat(Stripe.HOTTEST);
      }
    }
  }

  static void refund(Stripe stripe, long hash, Charge charge, long now) {
    Policy policy = charge.policy();
    boolean recent = false;
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
      long key = counter(hash, meter);
      if (stripe.seek(key) && meter.refund(stripe, now, charge.cost(), charge.decidedAt())) {
        recent |= now - charge.decidedAt() < meter.periodNanos();
        stripe.save(key, true, Stripe.heat(stripe.used(), meter.capacity()), policy, meter, now);
      }
    }
    if (recent && policy.lockoutNanos() > 0 && stripe.seek(lockout(hash)) && now < stripe.time()) {
      stripe.remove(lockout(hash));
    }
  }

  static void keep(Stripe stripe, long hash, long pardon, Charge charge, long now) {
    Policy policy = charge.policy();
    if (lockedFor(stripe, hash, pardon, policy, now) > 0) {
      return;
    }
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
      stripe.seek(counter(hash, meter));
      if (!meter.decide(stripe, now, new Charge(policy, charge.key(), 1), false)) {
        lock(stripe, hash, pardon, policy, now);
        return;
      }
    }
  }

  /** Whether a key has used any of a policy's limits, or is locked out. */
  static boolean hasCount(Stripe stripe, long hash, Policy policy, long now) {
    for (int i = 0; i < policy.limits().size(); i++) {
      if (stripe.seek(counter(hash, meter(policy, i))) && now < stripe.expiry()) {
        return true;
      }
    }
    return policy.lockoutNanos() > 0 && stripe.seek(lockout(hash)) && now < stripe.expiry();
  }

  static void clear(Stripe stripe, long hash, Policy policy) {
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
      stripe.remove(counter(hash, meter));
    }
    stripe.remove(lockout(hash));
  }

  /** The time left of a lockout. One that has ended or been pardoned is cleared on the way. */
  private static long lockedFor(Stripe stripe, long hash, long pardon, Policy policy, long now) {
    if (!stripe.seek(lockout(hash)) || now >= stripe.expiry()) {
      return 0;
    }
    if (now >= stripe.time()) {
      stripe.remove(lockout(hash));
      if (policy.renewed() >= 0) {
        stripe.remove(counter(hash, meter(policy, policy.renewed())));
      }
    } else if (pardon > stripe.extra()) {
      clear(stripe, hash, policy);
    } else {
      return stripe.time() - now;
    }
    return 0;
  }

  private static void lock(Stripe stripe, long hash, long pardon, Policy policy, long now) {
    long end = now + policy.lockoutNanos();
    long expiry = end;
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
      stripe.seek(counter(hash, meter));
      expiry = Math.max(expiry, stripe.expiry());
    }
    boolean found = stripe.seek(lockout(hash));
    stripe.set(expiry, end, 0, pardon);
    stripe.save(lockout(hash), found, Stripe.HOTTEST, policy, null, now);
  }

  private static Meter meter(Policy policy, int index) {
    return (Meter) policy.limits().get(index);
  }

  private static long counter(long hash, Meter meter) {
    return KeyHash.slot(hash, meter.counterId());
  }

  private static long lockout(long hash) {
    return KeyHash.slot(hash, LOCKOUT);
  }
}
