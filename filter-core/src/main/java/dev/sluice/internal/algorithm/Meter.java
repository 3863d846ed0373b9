package dev.sluice.internal.algorithm;

/** One limit under one algorithm: arithmetic on a key's state, with no clock, lock or map. */
public abstract sealed class Meter permits Bucket, Window, Quota {
  private final Label counter;
  private final Limit limit;
  private final long capacity;
  private final String capacityText;

  Meter(String counter, Limit limit, long capacity) {
    this.counter = Label.of(counter);
    this.limit = limit;
    this.capacity = capacity;
    this.capacityText = Long.toString(capacity);
  }

  /** Names the algorithm and period. Meters of one rule with the same counter share their usage. */
  public final Label counter() {
    return counter;
  }

  public final Limit limit() {
    return limit;
  }

  /** The most that can be left: the count, or a bucket's burst. */
  public final long capacity() {
    return capacity;
  }

  /** The capacity as a header value, made once. */
  public final String capacityText() {
    return capacityText;
  }

  /** The time over which the capacity is given, around {@code now}. */
  public abstract long spanNanos(long now);

  /**
   * Answers a claim and, if {@code take} is set and the claim fits, takes its cost.
   *
   * @return whether the limit has room for the cost, even if the claimant cannot wait for its turn
   */
  public abstract boolean decide(State state, long now, Claim claim, boolean take);

  /**
   * Gives back a cost taken at {@code takenAt}, as far as it still counts.
   *
   * @return whether anything was given back
   */
  public abstract boolean refund(State state, long now, long cost, long takenAt);
}
