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
 *
 * <p>What was overdrawn is a debt, which enters the window as hits leave it. While there is one,
 * {@code extra} is the debt, negated, and every slice is in the ring.
 */
final class Window extends Meter {
  private static final long MICROSECOND = 1_000;

  private final long count;
  private final long periodNanos;
  private final long sliceNanos;
  private final int mostSlices;

  // Dividing is the slowest step of a decision, and nearly every call asks about the same slice.
  private volatile long knownSliceStart;

  Window(String name, Rate rate, int slices) {
    super(name + ":" + rate.periodNanos(), rate, rate.count());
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
  public long decide(State state, long now, Charge charge, Mode mode) {
    long used = catchUp(state, now);
    long before = count - used;
    long cost = Math.min(charge.cost(), mode == Mode.OVERDRAW ? MAX_USED - used : Long.MAX_VALUE);
    long wait = 0;
    if (cost > before && mode != Mode.OVERDRAW) {
      long rounds = cost > count ? (cost - 1) / count : 0;
      long lacking = cost - rounds * count - before;
      wait =
          charge.waitAt(
              this, (lacking > 0 ? untilFreed(state, now, lacking) : 0) + periods(rounds));
    } else if (mode != Mode.CHECK && cost > 0) {
      add(state, now, used, cost);
      used += cost;
    }
    if (used == 0) {
      charge.answer(this, count, wait, 0, 0);
    } else {
      long next = untilFreed(state, now, Math.max(1, used + 1 - count));
      charge.answer(this, count - used, wait, state.expiry() - now, next);
    }
    return before;
  }

  @Override
  public boolean refund(State state, long now, long wall, Charge charge, long units) {
    long used = catchUp(state, now);
    long takenAt = charge.takenAt();
    if (used == 0 || takenAt + periodNanos <= now) {
      return false;
    }
    long debt = debt(state);
    long paid = Math.min(debt, units);
    int[] ring = open(state);
    long sliceEnd = takenAt - takenAt % sliceNanos + sliceNanos - 1;
    long given = paid + Ring.subtract(ring, takenAt, sliceEnd, units - paid);
    close(state, ring, used - given, debt - paid);
    return given > 0;
  }

  @Override
  public String toString() {
    return text() + " (sliding window)";
  }

  /** Drops the slices that have left the window, and returns the units still in use. */
  private long catchUp(State state, long now) {
    if (now >= state.expiry()) {
      return 0;
    }
    boolean inDebt = state.extra() < 0;
    long latest = inDebt ? Ring.newest(requireNonNull(state.ring())) : state.expiry() - periodNanos;
    if (latest > now) {
      // Slices from the future move to now, as if time had stood still.
      int[] ring = open(state);
      Ring.shift(ring, now - latest);
      close(state, ring, state.used(), debt(state));
    } else if (state.time() + periodNanos <= now) {
      int[] ring = requireNonNull(state.ring());
      if (inDebt) {
        pay(state, ring, now);
      } else {
        long used = state.used() - Ring.dropThrough(ring, now - periodNanos);
        state.set(
            state.expiry(), Ring.size(ring) > 0 ? Ring.time(ring, 0) : latest, used, state.extra());
      }
    }
    return state.used();
  }

  /** Lets the debt take the place of each slice that has left, whole periods at a time at first. */
  private void pay(State state, int[] ring, long now) {
    long debt = debt(state);
    long inWindow = state.used() - debt;
    long rounds = Math.min(debt / inWindow, (now - Ring.newest(ring)) / periodNanos);
    Ring.shift(ring, rounds * periodNanos);
    debt -= rounds * inWindow;
    while (Ring.size(ring) > 0 && Ring.time(ring, 0) + periodNanos <= now) {
      long leftAt = Ring.time(ring, 0) + periodNanos;
      long hits = Ring.dropOldest(ring);
      long paid = Math.min(hits, debt);
      debt -= paid;
      inWindow -= hits - paid;
      ring = paid > 0 ? Ring.push(ring, leftAt, paid, mostSlices) : ring;
    }
    close(state, ring, inWindow + debt, debt);
  }

  private void add(State state, long now, long used, long cost) {
    long latest = state.expiry() - periodNanos;
    long hits = state.extra();
    if (used + cost > count || (used > 0 && hits < 0)) {
      addWithDebt(state, now, used, cost);
    } else if (used == 0) {
      state.setRing(null);
      state.set(now + periodNanos, now, cost, cost);
    } else if (latest >= sliceStart(now)) {
      state.set(now + periodNanos, hits == used ? now : state.time(), used + cost, hits + cost);
    } else {
      state.setRing(Ring.push(state.ring(), latest, hits, mostSlices));
      state.set(now + periodNanos, state.time(), used + cost, cost);
    }
  }

  private void addWithDebt(State state, long now, long used, long cost) {
    long owed = cost + (used == 0 ? 0 : debt(state));
    long fits = Math.clamp(count - (used + cost - owed), 0, owed);
    int[] ring = used == 0 ? null : open(state);
    if (ring == null || fits > 0) {
      ring = Ring.add(ring, now, fits, sliceNanos, mostSlices);
    }
    close(state, ring, used + cost, owed - fits);
  }

  private long sliceStart(long now) {
    if (sliceNanos == 1) {
      return now;
    }
    long start = knownSliceStart;
    if (now < start || now - start >= sliceNanos) {
      start = now - now % sliceNanos;
      knownSliceStart = start;
    }
    return start;
  }

  private static long debt(State state) {
    return Math.max(0, -state.extra());
  }

  /** All of a live state's slices, which are then alike until {@link #close}. */
  private int[] open(State state) {
    return state.extra() < 0
        ? requireNonNull(state.ring())
        : Ring.push(state.ring(), state.expiry() - periodNanos, state.extra(), mostSlices);
  }

  private void close(State state, int[] ring, long used, long debt) {
    if (used == 0) {
      state.set(0, 0, 0, 0);
    } else if (debt > 0) {
      state.set(leavesAt(ring, used - debt, used), Ring.time(ring, 0), used, -debt);
    } else {
      state.set(Ring.newest(ring) + periodNanos, Ring.time(ring, 0), used, Ring.pop(ring));
    }
    state.setRing(Ring.size(ring) > 0 ? ring : null);
  }

  /** The time until so many units have left the window. */
  private long untilFreed(State state, long now, long units) {
    if (units == 1) {
      return state.time() + periodNanos - now;
    }
    // Those in the ring: all but the newest slice, or all but the debt.
    long inRing = state.used() - Math.abs(state.extra());
    if (units > inRing && state.extra() > 0) {
      return state.expiry() - now;
    }
    return leavesAt(requireNonNull(state.ring()), inRing, units) - now;
  }

  /** When the nth unit leaves. Those of a debt follow the ring's own, round after round. */
  private long leavesAt(int[] ring, long inRing, long nth) {
    return Ring.timeOfHit(ring, (nth - 1) % inRing + 1) + periods((nth - 1) / inRing + 1);
  }
}
