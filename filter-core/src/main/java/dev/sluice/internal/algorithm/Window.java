package dev.sluice.internal.algorithm;

import static java.util.Objects.requireNonNull;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;

/**
 * The sliding window: never more than the count in any span of one period.
 *
 * <p>The newest slice lives in the state itself: {@code extra} is its hits, and its latest hit was
 * one period before the expiry. Older slices are in the ring, and {@code time} is the latest hit of
 * the oldest. So a decision reads the ring only when a slice opens or leaves.
 */
final class Window extends Meter {
  private static final long MICROSECOND = 1_000;

  private final long count;
  private final long periodNanos;
  private final long sliceNanos;
  private final int mostSlices;

  Window(Rate rate, int slices) {
    super("window:" + rate.periodNanos(), rate, rate.count());
    this.count = rate.count();
    this.periodNanos = rate.periodNanos();
    // Whole microseconds, so that a store whose clock is no finer cuts time in the same places.
    this.sliceNanos = count <= slices ? 1 : periodNanos / slices / MICROSECOND * MICROSECOND;
    this.mostSlices = (int) Math.min(count, periodNanos / sliceNanos + 1);
  }

  @Override
  public Algorithm algorithm() {
    return Algorithm.SLIDING_WINDOW;
  }

  @Override
  public long sliceNanos() {
    return sliceNanos;
  }

  @Override
  public long spanNanos(long now) {
    return periodNanos;
  }

  @Override
  public boolean decide(State state, long now, Charge charge, boolean take) {
    long used = dropPast(state, now);
    long cost = charge.cost();
    boolean room = used + cost <= count;
    long wait = 0;
    if (!room) {
      wait = cost > count ? Charge.NEVER : untilFreed(state, now, used + cost - count);
    } else if (take) {
      add(state, now, used, cost);
      used += cost;
    }
    if (used == 0) {
      charge.answer(this, count, wait, 0, 0);
    } else {
      long next = untilFreed(state, now, Math.max(1, used + 1 - count));
      charge.answer(this, Math.max(0, count - used), wait, state.expiry() - now, next);
    }
    return room;
  }

  @Override
  public boolean refund(State state, long now, long cost, long takenAt) {
    long used = dropPast(state, now);
    if (used == 0 || takenAt + periodNanos <= now) {
      return false;
    }
    // With the newest slice in the ring for the moment, all slices are alike.
    int[] ring = Ring.push(state.ring(), state.expiry() - periodNanos, state.extra(), mostSlices);
    long given = 0;
    for (int i = Ring.size(ring) - 1; i >= 0 && Ring.time(ring, i) >= takenAt; i--) {
      boolean firstSince = i == 0 || Ring.time(ring, i - 1) < takenAt;
      if (firstSince && inOneSlice(takenAt, Ring.time(ring, i))) {
        given = Ring.subtract(ring, i, cost);
        break;
      }
    }
    int newest = Ring.size(ring) - 1;
    if (newest < 0) {
      state.set(0, 0, 0, 0);
    } else {
      long hits = Ring.hits(ring, newest);
      state.set(Ring.time(ring, newest) + periodNanos, Ring.time(ring, 0), used - given, hits);
      Ring.subtract(ring, newest, hits);
    }
    state.setRing(newest > 0 ? ring : null);
    return given > 0;
  }

  @Override
  public String toString() {
    return text() + " (sliding window)";
  }

  /** Drops the slices that have left the window, and returns the hits still in it. */
  private long dropPast(State state, long now) {
    if (now >= state.expiry()) {
      return 0;
    }
    long used = state.used();
    if (state.time() + periodNanos <= now) {
      int[] ring = requireNonNull(state.ring());
      used -= Ring.dropThrough(ring, now - periodNanos);
      long oldest = Ring.size(ring) > 0 ? Ring.time(ring, 0) : state.expiry() - periodNanos;
      state.set(state.expiry(), oldest, used, state.extra());
    }
    return used;
  }

  private void add(State state, long now, long used, long cost) {
    if (used == 0) {
      state.setRing(null);
      state.set(now + periodNanos, now, cost, cost);
      return;
    }
    long latest = state.expiry() - periodNanos;
    long at = Math.max(now, latest);
    long hits = state.extra();
    if (inOneSlice(latest, at)) {
      state.set(at + periodNanos, hits == used ? at : state.time(), used + cost, hits + cost);
    } else {
      state.setRing(Ring.push(state.ring(), latest, hits, mostSlices));
      state.set(at + periodNanos, state.time(), used + cost, cost);
    }
  }

  private boolean inOneSlice(long earlier, long later) {
    return later - earlier <= later % sliceNanos;
  }

  /** The time until so many hits have left the window. */
  private long untilFreed(State state, long now, long hits) {
    if (hits == 1) {
      return state.time() + periodNanos - now;
    }
    if (hits > state.used() - state.extra()) {
      return state.expiry() - now;
    }
    return Ring.timeOfHit(requireNonNull(state.ring()), hits) + periodNanos - now;
  }
}
