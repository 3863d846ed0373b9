package dev.sluice.internal.store;

import dev.sluice.Usage;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.internal.algorithm.Meter.Mode;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore.Count;
import java.util.List;

/// Keeps in the local store what a remote one last said, so that an outage renews nothing.
///
/// An answer does not say when each hit of a window came, so the copy has them all at the time of
/// the latest. It may free them later than the remote store would, and never sooner.
final class Mirror {
  private static final Key.Kind RESTORED = Key.Kind.of("restored");

  private final MemoryStore local;

  Mirror(MemoryStore local) {
    this.local = local;
  }

  /// Puts an answer in place of all that was known of a key.
  void adopt(Policy policy, Key key, List<Count> counts, long lockedNanos) {
    Charge charge = new Charge(policy, key, 0);
    long pardon = local.pardonOf(charge);
    local.locked(
        local.keyHash().of(charge),
        (stripe, hash, now) -> {
          lock(stripe, hash, pardon, policy, lockedNanos, now);
          for (int i = 0; i < counts.size(); i++) {
            adopt(stripe, hash, charge, (Meter) policy.limits().get(i), counts.get(i), now);
          }
        });
  }

  private void adopt(Stripe stripe, long hash, Charge charge, Meter meter, Count count, long now) {
    long slot = Counters.counter(hash, meter);
    if (count.used() <= 0) {
      stripe.remove(slot);
      return;
    }
    long wall = local.wall(now);
    // Usage past the limit is a debt only if it lasts longer than the limit's own span.
    boolean whole = count.used() <= meter.capacity() || count.resetNanos() > meter.spanNanos(wall);
    Charge all = Counters.probe(charge, whole ? count.used() : meter.capacity(), now, wall);
    boolean found = stripe.seek(slot);
    stripe.setRing(null);
    stripe.set(0, 0, 0, 0);
    meter.decide(stripe, now, all, Mode.OVERDRAW);
    long age = stripe.expiry() - now - count.resetNanos();
    if (age > 0 && meter.algorithm() != null && stripe.ring() == null) {
      stripe.set(stripe.expiry() - age, stripe.time() - age, stripe.used(), stripe.extra());
    }
    Counters.save(stripe, slot, found, found, charge.policy(), meter, now);
  }

  /// Settles here a charge that the remote store took.
  void settle(Charge charge, long cost) {
    if (cost < charge.cost()) {
      local.givingBack(
          local.keyHash().of(charge),
          (stripe, hash, now) -> {
            for (Limit limit : charge.policy().limits()) {
              giveBack(stripe, hash, charge, (Meter) limit, charge.cost() - cost, now);
            }
          });
    }
    if (cost > 0) {
      local.settle(
          new Charge(charge.policy(), charge.key(), Math.min(cost, charge.cost())), cost, false);
    }
  }

  private void giveBack(
      Stripe stripe, long hash, Charge charge, Meter meter, long units, long now) {
    long wall = local.wall(now);
    long slot = Counters.counter(hash, meter);
    long countsSince = Math.max(meter.periodStart(wall), wall - meter.spanNanos(wall));
    if (charge.decidedAt() >= countsSince && stripe.seek(slot)) {
      // The copy is the oldest part of the state, whatever has been added since.
      Charge copied = Counters.probe(charge, charge.cost(), stripe.time(), stripe.time());
      if (meter.refund(stripe, now, wall, copied, units)) {
        Counters.save(stripe, slot, true, false, charge.policy(), meter, now);
      }
    }
  }

  List<Usage> usage(Policy policy, Key key) {
    return local.usage(policy, key);
  }

  /// The time left of a key's lockout, or 0.
  long lockedNanos(Policy policy, Key key) {
    if (policy.lockoutNanos() == 0) {
      return 0;
    }
    Charge charge = new Charge(policy, key, 0);
    long pardon = local.pardonOf(charge);
    long[] left = {0};
    local.locked(
        local.keyHash().of(charge),
        (stripe, hash, now) -> left[0] = Counters.lockedFor(stripe, hash, pardon, policy, now));
    return left[0];
  }

  /// Sets the time left of the lockout of a charge's key.
  void lock(Charge charge, long nanos) {
    long pardon = local.pardonOf(charge);
    local.locked(
        local.keyHash().of(charge),
        (stripe, hash, now) -> lock(stripe, hash, pardon, charge.policy(), nanos, now));
  }

  private static void lock(
      Stripe stripe, long hash, long pardon, Policy policy, long nanos, long now) {
    if (Counters.lockedFor(stripe, hash, pardon, policy, now) > 0 || nanos > 0) {
      Counters.lock(stripe, hash, policy, now, nanos, 0);
    }
  }

  /// Whether the copy of a key's counts is from before the remote store lost its data. It says so
  /// only once: from then on, the remote store knows better, as of a reset on another node.
  boolean outlivedLoss(Policy policy, Key key, long lostAt) {
    long life = lostAt + policy.pardonNanos() - local.wall();
    if (life <= 0) {
      return false;
    }
    boolean counted = hasCount(policy, key);
    boolean[] first = {false};
    long mark = local.keyHash().of(policy, RESTORED, key.kind().text() + " " + key.value()) | 1;
    local.locked(
        mark,
        (stripe, hash, now) -> {
          boolean found = stripe.seek(hash);
          first[0] = !found || stripe.time() != lostAt;
          stripe.set(now + life, lostAt, 0, 0);
          stripe.save(hash, found, counted ? Stripe.HOTTEST : 0, policy, null, now);
        });
    return first[0] && counted;
  }

  /// Whether a key has any usage, or a lockout.
  boolean hasCount(Policy policy, Key key) {
    Charge look = Charge.forUsage(policy, key);
    local.look(look);
    return look.foundAny();
  }
}
