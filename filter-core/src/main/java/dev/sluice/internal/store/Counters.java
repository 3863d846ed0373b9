package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Digest;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.internal.algorithm.Meter.Mode;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;

/**
 * One rule's counters and lockout for one key. They share a stripe, whose lock the caller holds.
 *
 * <p>A lockout is a state of its own: {@code time} is its end, {@code used} its length in
 * milliseconds, and {@code extra} the latest pardon of its owner that the key has had. A pardon's
 * stamp is the time until which it is remembered.
 */
final class Counters {
  private static final long LOCKOUT = Digest.of("lockout");
  private static final long MILLISECOND = 1_000_000;

  /** In place of a pardon's stamp: no pardon is later, and no refund lifts it. */
  private static final long BAN = Long.MAX_VALUE;

  private Counters() {}

  /** Answers a charge without taking it. Unless it is only a look, a refusal leaves its mark. */
  static void check(Stripe stripe, long hash, long pardon, Charge charge, long now, boolean look) {
    Policy policy = charge.policy();
    long lockedFor = lockedFor(stripe, hash, pardon, policy, now);
    long lacking = lacking(stripe, hash, charge, now, look);
    if (lockedFor == 0 && lacking > 0 && charge.canEverPass()) {
      if (lacking <= unsettled(stripe, hash, charge, now)) {
        charge.retrySoon();
      } else if (!look && policy.lockoutNanos() > 0) {
        lockedFor = policy.lockoutNanos();
        lock(stripe, hash, policy, now, lockedFor, 0);
      }
    }
    if (lockedFor > 0) {
      charge.lockedFor(lockedFor);
    }
  }

  /** Takes a charge from each counter that has room. With several, check it first. */
  static void take(Stripe stripe, long hash, Charge charge, long now) {
    Policy policy = charge.policy();
    for (int i = 0; i < policy.limits().size(); i++) {
      take(stripe, hash, meter(policy, i), charge, now, Mode.TAKE);
    }
    if (charge.settledLater() && charge.fits()) {
      Charge same = probe(charge, charge.cost(), now, charge.decidedAt());
      take(stripe, hash, (Meter) policy.unsettled(), same, now, Mode.OVERDRAW);
    }
  }

  static void take(Stripe stripe, long hash, Meter meter, Charge charge, long now, Mode mode) {
    long key = counter(hash, meter);
    boolean found = stripe.seek(key);
    meter.decide(stripe, now, charge, mode);
    if (charge.fits() && charge.cost() > 0) {
      save(stripe, key, found, found && mode == Mode.TAKE, charge.policy(), meter, now);
    } else if (found && !charge.fits()) {
      stripe.setHeat(Stripe.HOTTEST);
    }
  }

  /** See {@link dev.sluice.spi.Store#settle}. */
  static void settle(
      Stripe stripe,
      long hash,
      long pardon,
      Charge charge,
      long cost,
      boolean awaited,
      long now,
      long wall) {
    Policy policy = charge.policy();
    boolean locked = lockedFor(stripe, hash, pardon, policy, now) > 0;
    boolean counted =
        !(awaited
            && refund(stripe, hash, (Meter) policy.unsettled(), charge, charge.cost(), now, wall));
    boolean recent = false;
    long more = cost - charge.cost();
    for (int i = 0; i < policy.limits().size(); i++) {
      Meter meter = meter(policy, i);
      if (more > 0) {
        take(stripe, hash, meter, probe(charge, more, now, wall), now, Mode.OVERDRAW);
      } else if (refund(stripe, hash, meter, charge, -more, now, wall)) {
        recent |= now - charge.takenAt() < meter.periodNanos();
      }
    }
    if (cost == 0) {
      if (locked && counted && recent && stripe.seek(lockout(hash)) && stripe.extra() != BAN) {
        stripe.set(stripe.extra(), 0, 0, stripe.extra());
      }
    } else if (!locked && policy.lockoutNanos() > 0) {
      Charge next = probe(charge, 1, now, wall);
      if (lacking(stripe, hash, next, now, true) > unsettled(stripe, hash, next, now)) {
        lock(stripe, hash, policy, now, policy.lockoutNanos(), 0);
      }
    }
  }

  private static boolean refund(
      Stripe stripe, long hash, Meter meter, Charge charge, long units, long now, long wall) {
    long key = counter(hash, meter);
    boolean given = units > 0 && stripe.seek(key) && meter.refund(stripe, now, wall, charge, units);
    if (given) {
      save(stripe, key, true, false, charge.policy(), meter, now);
    }
    return given;
  }

  static void ban(Stripe stripe, long hash, long pardon, Policy policy, long nanos, long now) {
    long longer = Math.max(nanos, lockedFor(stripe, hash, pardon, policy, now));
    lock(stripe, hash, policy, now, longer, BAN);
  }

  /** Whether a key has used any of a policy's limits, or is locked out. */
  static boolean hasCount(Stripe stripe, long hash, Policy policy, long now) {
    for (int i = 0; i < policy.limits().size(); i++) {
      if (stripe.seek(counter(hash, meter(policy, i))) && now < stripe.expiry()) {
        return true;
      }
    }
    return policy.lockoutNanos() > 0 && stripe.seek(lockout(hash)) && now < stripe.time();
  }

  static void clear(Stripe stripe, long hash, Policy policy) {
    for (int i = 0; i < policy.limits().size(); i++) {
      stripe.remove(counter(hash, meter(policy, i)));
    }
    stripe.remove(lockout(hash));
  }

  /** Answers a charge, and returns the most units that a refund would have to free for it. */
  private static long lacking(Stripe stripe, long hash, Charge charge, long now, boolean look) {
    long most = 0;
    for (int i = 0; i < charge.policy().limits().size(); i++) {
      Meter meter = meter(charge.policy(), i);
      boolean found = stripe.seek(counter(hash, meter));
      long lacking = charge.cost() - meter.decide(stripe, now, charge, Mode.CHECK);
      if (lacking > 0) {
        // No refund frees a leaky bucket.
        most = Math.max(most, meter.undelayed() > 0 ? Long.MAX_VALUE : lacking);
        if (found && !look) {
          stripe.setHeat(Stripe.HOTTEST);
        }
      }
    }
    return most;
  }

  /** The units of the key's charges that await their outcome. */
  private static long unsettled(Stripe stripe, long hash, Charge charge, long now) {
    Meter window = (Meter) charge.policy().unsettled();
    if ((!charge.settledLater() && charge.policy().lockoutNanos() == 0)
        || !stripe.seek(counter(hash, window))) {
      return 0;
    }
    return window.capacity() - window.decide(stripe, now, probe(charge, 0, now, now), Mode.CHECK);
  }

  /** The time left of a lockout. A key whose owner has a new pardon is cleared on the way. */
  static long lockedFor(Stripe stripe, long hash, long pardon, Policy policy, long now) {
    if (policy.lockoutNanos() == 0) {
      return 0;
    }
    boolean live = stripe.seek(lockout(hash)) && now < stripe.expiry();
    if (pardon > (live ? Math.max(now, stripe.extra()) : now)) {
      clear(stripe, hash, policy);
      lock(stripe, hash, policy, now, 0, pardon);
      return 0;
    }
    long left = live ? Math.max(0, stripe.time() - now) : 0;
    long length = stripe.used() > 0 ? stripe.used() * MILLISECOND : policy.lockoutNanos();
    if (left > length) {
      // It began in the future, so it begins now.
      lock(stripe, hash, policy, now, length, 0);
    }
    return Math.min(left, length);
  }

  /** Writes a lockout from now on, with a new stamp or else the one that it has. */
  static void lock(Stripe stripe, long hash, Policy policy, long now, long nanos, long newStamp) {
    boolean found = stripe.seek(lockout(hash));
    long stamp = Math.max(newStamp, now < stripe.expiry() ? stripe.extra() : 0);
    long end = now + nanos;
    stripe.set(
        stamp == BAN ? end : Math.max(end, stamp), end, Math.ceilDiv(nanos, MILLISECOND), stamp);
    stripe.save(lockout(hash), found, Stripe.HOTTEST, policy, null, now);
  }

  /** {@code returned} is for a key that has come again, not for the settling of its one charge. */
  static void save(
      Stripe stripe,
      long key,
      boolean found,
      boolean returned,
      Policy policy,
      Meter meter,
      long now) {
    int heat = Stripe.heat(stripe.used(), meter.capacity()) | (returned ? Stripe.RETURNED : 0);
    stripe.save(key, found, heat, policy, meter, now);
  }

  /** A charge like another, whose answer nobody reads. */
  static Charge probe(Charge like, long cost, long now, long wall) {
    Charge probe = new Charge(like.policy(), like.key(), cost);
    probe.markDecided(now, wall);
    return probe;
  }

  private static Meter meter(Policy policy, int index) {
    return (Meter) policy.limits().get(index);
  }

  static long counter(long hash, Meter meter) {
    return KeyHash.slot(hash, meter.counterId());
  }

  private static long lockout(long hash) {
    return KeyHash.slot(hash, LOCKOUT);
  }
}
