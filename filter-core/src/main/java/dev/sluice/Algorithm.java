package dev.sluice;

/**
 * How a limit is held. Unless one is named, a limit with a burst is a token bucket and any other a
 * sliding window.
 */
public enum Algorithm {
  /** Never more than the count in any span of one period. */
  SLIDING_WINDOW,

  /** Starts with a burst of tokens, and refills evenly at the limit's rate. */
  TOKEN_BUCKET,

  /** Holds a burst of requests and lets them out evenly, so that each waits its turn. */
  LEAKY_BUCKET
}
