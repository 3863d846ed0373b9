package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/**
 * What one key has used of one limit. It never holds the limit itself, so a new count, burst or
 * plan applies at once. From its expiry on, a state means nothing, whatever its other fields hold.
 */
public interface State {
  /** When the allowance is whole again, on the store's elapsed time. */
  long expiry();

  /** A time whose meaning the algorithm chooses. */
  long time();

  /** The whole units in use: below 2^42. */
  long used();

  /** A number whose meaning the algorithm chooses. */
  long extra();

  void set(long expiry, long time, long used, long extra);

  /** Slices whose meaning the algorithm chooses, if it needs any. */
  int @Nullable [] ring();

  void setRing(int @Nullable [] ring);
}
