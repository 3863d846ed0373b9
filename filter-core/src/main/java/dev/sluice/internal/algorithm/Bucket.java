package dev.sluice.internal.algorithm;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import java.time.Duration;

/**
 * The token bucket and the leaky bucket. They admit the same requests; the leaky one also makes
 * each wait until what was ahead of it has drained.
 *
 * <p>The level at {@code time} is {@code used + extra / period} units, so no fraction is lost.
 */
final class Bucket extends Meter {
  private static final long MAX_REFILL_NANOS = Duration.ofDays(36_525).toNanos();

  private final long count;
  private final long periodNanos;
  private final long burst;
  private final boolean paces;

  Bucket(Rate rate, long burst, boolean paces) {
    super(
        (paces ? "leaky:" : "token:") + rate.periodNanos(),
        new Rate(rate.count(), rate.periodNanos(), null, burst),
        burst);
    this.count = rate.count();
    this.periodNanos = rate.periodNanos();
    this.burst = burst;
    this.paces = paces;
    if (nanosToDrain(burst, 0) > MAX_REFILL_NANOS) {
      throw new IllegalArgumentException(
          "a burst of " + burst + " takes over 100 years to refill; write a smaller burst");
    }
  }

  @Override
  public Algorithm algorithm() {
    return paces ? Algorithm.LEAKY_BUCKET : Algorithm.TOKEN_BUCKET;
  }

  @Override
  public long longestDelayNanos() {
    return paces ? nanosToDrain(burst - 1, 0) : 0;
  }

  @Override
  public long spanNanos(long now) {
    return nanosToDrain(burst, 0);
  }

  @Override
  public boolean decide(State state, long now, Charge charge, boolean take) {
    long at = now;
    long whole = 0;
    long part = 0;
    long life = state.expiry() - now;
    if (life > 0) {
      at = Math.max(now, state.time());
      long elapsed = at - state.time();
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
    long lag = at - now;
    long cost = charge.cost();
    long remaining = Math.max(0, burst - whole - Long.signum(part));
    boolean room = cost <= remaining;

    long wait = 0;
    if (!room) {
      wait = cost > burst ? Charge.NEVER : until(whole + cost - burst, part, lag, life);
    } else if (paces) {
      long delay = until(whole, part, lag, life);
      charge.offerTurn(delay);
      wait = Math.max(0, delay - charge.maxDelayNanos());
    }

    long reset;
    if (take && wait == 0) {
      whole += cost;
      remaining -= cost;
      reset = lag + nanosToDrain(whole, part);
      life = reset;
      state.set(now + reset, at, whole, part);
    } else {
      reset = until(whole, part, lag, life);
    }
    long next = remaining == burst ? 0 : until(whole + remaining + 1 - burst, part, lag, life);
    charge.answer(this, remaining, wait, reset, next);
    return room;
  }

  @Override
  public boolean refund(State state, long now, long cost, long takenAt) {
    // Those behind a leaky bucket's turn already have theirs, so it cannot be given again.
    if (paces || now >= state.expiry()) {
      return false;
    }
    long whole = state.used() - cost;
    if (whole < 0) {
      state.set(0, 0, 0, 0);
    } else {
      long life = Math.min(nanosToDrain(whole, state.extra()), state.expiry() - state.time());
      state.set(state.time() + life, state.time(), whole, state.extra());
    }
    return true;
  }

  @Override
  public String toString() {
    return text() + (paces ? " (leaky bucket)" : " (token bucket)");
  }

  /** The time until so much has drained, or until a state written at a faster rate expires. */
  private long until(long whole, long part, long lag, long life) {
    return life <= 0 ? 0 : lag + Math.min(nanosToDrain(whole, part), life - lag);
  }

  private long nanosToDrain(long whole, long part) {
    return Exact.mulAddDiv(whole, periodNanos, part + count - 1, count);
  }
}
