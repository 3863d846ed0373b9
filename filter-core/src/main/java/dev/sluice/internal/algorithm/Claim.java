package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/**
 * A request for part of an allowance, and the answer. Several meters may answer one claim; it keeps
 * the tightest answer. Question and answer share an object so that a decision allocates only once.
 */
public class Claim {
  /** The wait of a cost that is more than the limit. */
  public static final long NEVER = Long.MAX_VALUE;

  public static final long MAX_COST = 1_000_000;

  private final long cost;
  private long maxDelayNanos = Long.MAX_VALUE;

  private @Nullable Meter meter;
  private long remaining = Long.MAX_VALUE;
  private long waitNanos;
  private long resetNanos;
  private long nextNanos;
  private long delayNanos;

  public Claim(long cost) {
    this.cost = cost;
  }

  /** Returns a cost that a user gave, if it is within the stated bounds. */
  public static long checkCost(long cost) {
    if (cost < 1 || cost > MAX_COST) {
      throw new IllegalArgumentException("a cost is from 1 to 1000000, not " + cost);
    }
    return cost;
  }

  public final long cost() {
    return cost;
  }

  /** The longest turn that the claimant can wait for at a leaky bucket. */
  public final long maxDelayNanos() {
    return maxDelayNanos;
  }

  public final void limitDelay(long maxDelayNanos) {
    this.maxDelayNanos = maxDelayNanos;
  }

  /** Records one meter's answer. The parameters mean what the methods of the same name return. */
  public final void answer(
      Meter meter, long remaining, long waitNanos, long resetNanos, long nextNanos) {
    if (isLooserThan(remaining, waitNanos, resetNanos)) {
      this.meter = meter;
      this.remaining = remaining;
      this.waitNanos = waitNanos;
      this.resetNanos = resetNanos;
      this.nextNanos = nextNanos;
    }
  }

  /** Records the turn that a leaky bucket offers, whether or not the claimant can wait for it. */
  public final void offerTurn(long delayNanos) {
    this.delayNanos = delayNanos;
  }

  /** Puts a lockout in place of the answer: nothing is left until it ends. */
  public final void lockedFor(long nanos) {
    waitNanos = waitNanos == NEVER ? NEVER : nanos;
    remaining = 0;
    resetNanos = nanos;
    nextNanos = nanos;
    delayNanos = 0;
  }

  /** Forgets the answer, so that the claim can be put again. */
  public final void clearAnswer() {
    meter = null;
    remaining = Long.MAX_VALUE;
    waitNanos = 0;
    resetNanos = 0;
    nextNanos = 0;
    delayNanos = 0;
  }

  /** Orders answers: the longest wait, then the least remaining, then the latest reset. */
  public final boolean isTighterThan(@Nullable Claim other) {
    return other == null || other.isLooserThan(remaining, waitNanos, resetNanos);
  }

  private boolean isLooserThan(long remaining, long waitNanos, long resetNanos) {
    if (waitNanos != this.waitNanos) {
      return waitNanos > this.waitNanos;
    }
    return remaining != this.remaining ? remaining < this.remaining : resetNanos > this.resetNanos;
  }

  /** Whether every meter that answered has room. */
  public final boolean fits() {
    return waitNanos == 0;
  }

  /** The meter that gave the answer, if any did. */
  public final @Nullable Meter meter() {
    return meter;
  }

  /** The units left, after the cost if it was taken. */
  public final long remaining() {
    return remaining;
  }

  /** The time until the cost fits: 0 if it does, {@link #NEVER} if it cannot. */
  public final long waitNanos() {
    return waitNanos;
  }

  /** The time until the allowance is whole. */
  public final long resetNanos() {
    return resetNanos;
  }

  /** The time until more than {@link #remaining} is left; 0 if the allowance is whole. */
  public final long nextNanos() {
    return nextNanos;
  }

  /** The time until the claimant's turn at a leaky bucket. */
  public final long delayNanos() {
    return delayNanos;
  }
}
