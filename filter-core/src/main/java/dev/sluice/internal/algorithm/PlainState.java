package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/// One key's state, with no store around it.
class PlainState implements State {
  private long expiry;
  private long time;
  private long used;
  private long extra;
  private int @Nullable [] ring;

  @Override
  public long expiry() {
    return expiry;
  }

  @Override
  public long time() {
    return time;
  }

  @Override
  public long used() {
    return used;
  }

  @Override
  public long extra() {
    return extra;
  }

  @Override
  public void set(long expiry, long time, long used, long extra) {
    this.expiry = expiry;
    this.time = time;
    this.used = used;
    this.extra = extra;
  }

  @Override
  public int @Nullable [] ring() {
    return ring;
  }

  @Override
  public void setRing(int @Nullable [] ring) {
    this.ring = ring;
  }
}
