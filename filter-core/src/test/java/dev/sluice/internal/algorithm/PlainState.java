package dev.sluice.internal.algorithm;

/** One key's state, with no store around it. */
final class PlainState implements State {
  private long expiry;
  private long time;
  private long used;
  private long extra;
  private int[] ring;

  PlainState copy() {
    PlainState copy = new PlainState();
    copy.set(expiry, time, used, extra);
    copy.setRing(ring == null ? null : ring.clone());
    return copy;
  }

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
  public int[] ring() {
    return ring;
  }

  @Override
  public void setRing(int[] ring) {
    this.ring = ring;
  }
}
