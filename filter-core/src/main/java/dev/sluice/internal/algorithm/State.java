package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/**
 * What one key has used of one limit. It never holds the limit itself, so a new count, burst or
 * plan applies at once. From its expiry on, a state means nothing, whatever its other fields hold.
 */
public interface State {
  /** When the allowance is whole again, in nanoseconds since the epoch. */
  long expiry();

  /** A time whose meaning the algorithm chooses. */
  long time();

  /** The whole units in use: at most 10^9. */
  long used();

  /** A number whose meaning the algorithm chooses. */
  long extra();

  void set(long expiry, long time, long used, long extra);

  /** A sliding window's older slices. */
  int @Nullable [] ring();

  void setRing(int @Nullable [] ring);
}
