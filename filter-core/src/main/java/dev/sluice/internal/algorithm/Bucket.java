package dev.sluice.internal.algorithm;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import org.jspecify.annotations.Nullable;

/**
 * The token bucket and the leaky bucket. They admit the same requests; the leaky one also makes
 * each wait until what was ahead of it has drained.
 *
 * <p>The level at {@code time}, the latest take, is {@code used + extra / period} units, so no
 * fraction is lost.
 *
 * <p>Units drain in the order they came, and a refund returns only those of its charge that have
 * not. At worst they began to drain at once, which settles most refunds. Where requests overlap,
 * that would blame the same drain on each of them. So the first refund that falls short starts a
 * log of takes in the ring, which tells how much of the level came after a charge.
 */
final class Bucket extends Meter {
  // Enough to cover the time in which a full bucket drains, after the slice that marks the start.
  private static final int LOG_CUTS = 16;
  private static final int LOG_SLICES = LOG_CUTS + 2;

  private final long count;
  private final long periodNanos;
  private final long burst;
  private final long undelayed;
  private final long logSliceNanos;

  /** {@code undelayed} is 0 for a token bucket. */
  Bucket(Rate rate, long burst, long undelayed) {
    super(
        (undelayed > 0 ? "leaky:" : "token:") + rate.periodNanos(),
        new Rate(
            rate.count(), rate.periodNanos(), null, burst, undelayed > 1 ? undelayed : null, 1),
        burst);
    this.count = rate.count();
    this.periodNanos = rate.periodNanos();
    this.burst = burst;
    this.undelayed = undelayed;
    // Whole microseconds, so that a store whose clock is no finer cuts time in the same places.
    this.logSliceNanos = (Math.ceilDiv(nanosToDrain(burst, 0), 1_000) / LOG_CUTS + 1) * 1_000;
    if (Exact.mulAddDiv(burst, periodNanos, count - 1, count) > LONGEST_NANOS) {
      throw new IllegalArgumentException(
          "a burst of " + burst + " takes over 100 years to refill; write a smaller burst");
    }
  }

  @Override
  public Algorithm algorithm() {
    return undelayed > 0 ? Algorithm.LEAKY_BUCKET : Algorithm.TOKEN_BUCKET;
  }

  @Override
  public long undelayed() {
    return undelayed;
  }

  @Override
  public long longestDelayNanos() {
    return undelayed > 0 ? nanosToDrain(burst - undelayed, 0) : 0;
  }

  @Override
  public long spanNanos(long now) {
    return nanosToDrain(burst, 0);
  }

  @Override
  public long decide(State state, long now, Charge charge, Mode mode) {
    long whole = 0;
    long part = 0;
    if (isLive(state, now)) {
      long elapsed = now - state.time();
      long drained = Exact.mulAddDiv(elapsed, count, 0, periodNanos);
      // Both products may wrap, but their difference is the division's exact remainder.
      part = state.extra() - (elapsed * count - drained * periodNanos);
      whole = state.used() - drained;
      if (part < 0) {
        part += periodNanos;
        whole--;
      }
      if (whole < 0) {
        whole = 0;
        part = 0;
      }
    }
    long before = burst - whole - Long.signum(part);
    long cost = charge.cost();
    long wait = 0;
    if (mode == Mode.OVERDRAW) {
      cost = Math.min(cost, MAX_USED - whole);
    } else if (cost > before) {
      wait = charge.waitAt(this, nanosToDrain(whole + cost - burst, part));
    } else if (undelayed > 0 && cost > 0) {
      long turn = whole + 1 < undelayed ? 0 : nanosToDrain(whole + 1 - undelayed, part);
      charge.offerTurn(turn);
      wait = Math.max(0, turn - charge.maxDelayNanos());
    }

    long taken = mode != Mode.CHECK && wait == 0 ? cost : 0;
    long reset = nanosToDrain(whole + taken, part);
    if (taken > 0) {
      if (state.ring() != null) {
        state.setRing(whole == 0 && part == 0 ? null : logged(state.ring(), now, taken));
      }
      whole += taken;
      state.set(now + reset, now, whole, part);
    } else if (reset > 0 && now + reset > state.expiry()) {
      // The state was written at a faster rate, and must now last until it has drained at this one.
      state.set(now + reset, state.time(), state.used(), state.extra());
    }
    long left = before - taken;
    long next = left == burst ? 0 : nanosToDrain(whole + Math.max(0, left) + 1 - burst, part);
    charge.answer(this, left, wait, reset, next);
    return before;
  }

  @Override
  public boolean refund(State state, long now, long wall, Charge charge, long units) {
    // Those behind a leaky bucket's turn already have theirs, so it cannot be given again.
    if (undelayed > 0 || !isLive(state, now)) {
      return false;
    }
    // The level may not fall below what it would be had all of this charge that is left gone.
    long elapsed = Math.max(0, state.time() - charge.takenAt());
    long drained = Exact.mulAddDiv(elapsed, count, 0, periodNanos);
    long whole = state.used();
    long part = state.extra();
    if (drained < charge.cost()) {
      part += elapsed * count - drained * periodNanos;
      whole += drained - charge.cost() + part / periodNanos;
      part %= periodNanos;
    }
    int[] log = state.ring();
    if (log != null && Ring.time(log, 0) < charge.takenAt()) {
      long later = Math.max(0, Ring.hitsSince(log, charge.takenAt()) - charge.cost());
      Ring.subtract(log, charge.takenAt(), Long.MAX_VALUE, units);
      if (later <= whole) {
        whole = later;
        part = 0;
      }
    }
    long asked = state.used() - units;
    if (whole < asked || (whole == asked && part <= state.extra())) {
      whole = asked;
      part = state.extra();
    } else if (log == null) {
      state.setRing(Ring.push(null, now, 0, LOG_SLICES));
    }
    boolean given = whole != state.used() || part != state.extra();
    if (whole < 0) {
      state.set(0, 0, 0, 0);
    } else {
      long life = Math.min(nanosToDrain(whole, part), state.expiry() - state.time());
      state.set(state.time() + life, state.time(), whole, part);
    }
    return given;
  }

  @Override
  public String toString() {
    return text() + (undelayed > 0 ? " (leaky bucket)" : " (token bucket)");
  }

  /** Whether a state counts. One from the future is moved to now, as if time had stood still. */
  private static boolean isLive(State state, long now) {
    if (now >= state.expiry()) {
      return false;
    }
    if (now < state.time()) {
      state.set(state.expiry() - state.time() + now, now, state.used(), state.extra());
      state.setRing(null);
    }
    return now < state.expiry();
  }

  /** The log covers the takes after its first slice, so nothing later may join that one. */
  private int[] logged(int @Nullable [] log, long now, long units) {
    long width = log != null && Ring.size(log) > 1 ? logSliceNanos : 1;
    int[] longer = Ring.add(log, now, units, width, LOG_SLICES + 1);
    while (Ring.size(longer) > LOG_SLICES) {
      Ring.dropOldest(longer);
    }
    return longer;
  }

  private long nanosToDrain(long whole, long part) {
    return Math.min(Exact.mulAddDiv(whole, periodNanos, part + count - 1, count), LONGEST_NANOS);
  }
}
