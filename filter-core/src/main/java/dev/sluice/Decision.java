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

  /**
   * Gives the cost back to the slice or period that was charged. It does so once, and does nothing
   * for a refusal, a look or a leaky bucket's turn.
   */
  void refund();
}
