package dev.sluice;

import java.time.Duration;

/** The answer to one request. Where several limits apply, it describes the tightest. */
public interface Decision {
  /** Whether the request may go ahead, after its {@link #delay}. A refused one uses nothing. */
  boolean allowed();

  /** The limit's count, or a bucket's burst; {@code Long.MAX_VALUE} if nothing was counted. */
  long limit();

  /**
   * What is left of the limit: never negative, and {@code Long.MAX_VALUE} if nothing was counted.
   */
  long remaining();

  /**
   * The time after which the same request would pass: zero if it did, and about 292 years unless it
   * {@link #canEverPass}.
   */
  Duration retryAfter();

  /** False if the cost is more than the limit, so that no wait helps. */
  boolean canEverPass();

  /** The time until the allowance is whole again. */
  Duration resetAfter();

  /** The wait for this request's turn at a leaky bucket; otherwise zero. */
  Duration delay();

  /** The name of the rule or limiter that decided. */
  String rule();

  /** The key in a form that is safe to log: an address, a user's name, or else a short hash. */
  String client();

  /** The limit that decided, such as {@code 10/s burst 20}; empty if nothing was counted. */
  String limitText();

  /** Whether the shared store was away, so that {@link OnStoreFailure} decided. */
  boolean degraded();

  /**
   * Puts the true cost, from 0 to 10^12, in place of the one that was charged. If it is less, the
   * difference is given back, as far as it still counts. If it is more, the difference is charged
   * even past the limit, and the key is refused until it has paid that debt.
   *
   * <p>Only the first call counts. It does nothing for a refusal or a look, and a leaky bucket's
   * turn is never given back.
   */
  void settle(long cost);

  /** Settles at a cost of 0. */
  default void refund() {
    settle(0);
  }

  /**
   * Refunds the cost and clears all else that the key has used, as a login does when the password
   * is right. Use it only where a success proves whose key it is. It does nothing for a refusal or
   * a look, and does not throw if the shared store is away.
   */
  void forgive();
}
