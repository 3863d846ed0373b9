package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Meter;
import dev.sluice.spi.Policy;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A table with a budget: it decides when to grow, when to shrink and whom to forget.
 *
 * <p>In an application a key costs at most 64 bytes, and about 47 in a large table: see {@link
 * Loads}. At its budget, {@link Shares} says which group gives way, and the victim is the least
 * worth of a small random sample of it.
 */
final class Stripe extends Table {
  private static final int SAMPLE = 6;

  // The sample grows to this while all in it are refused or locked out.
  private static final int LARGEST_SAMPLE = 48;

  private static final int ANY_GROUP = -1;
  private static final int ALL_USED = RETURNED - 2;

  private static final int LARGE = 1_000;

  /**
   * Percentages of the slots: the table makes room above {@code full}, grows unless that brings it
   * down to {@code relieved}, and is then at {@code grown}.
   */
  record Loads(int full, int relieved, int grown) {
    static final Loads QUICK = new Loads(80, 75, 64);
    static final Loads COMPACT = new Loads(89, 85, 81);
    static final Loads ROOMY = new Loads(65, 45, 35);
  }

  private long budgetBytes;
  private long droppedAt;
  private final Census census;
  private final Loads whenLarge;

  Stripe(long budgetBytes, Census census, Loads whenLarge) {
    this.whenLarge = whenLarge;
    this.budgetBytes = budgetBytes;
    this.census = census;
  }

  /** The heat of a part of a limit: four steps for each doubling, read from a float's top bits. */
  static int heat(long used, long capacity) {
    int steps = Float.floatToRawIntBits((float) used / capacity) - Float.floatToRawIntBits(1);
    return Math.max(0, Math.min(ALL_USED, ALL_USED + (steps >> 21)));
  }

  /** Keeps the state just written at the cursor. The cursor means nothing afterwards. */
  void save(long key, boolean found, int heat, Policy policy, @Nullable Meter meter, long now) {
    if (found) {
      setHeat(heat);
      trim(key, now);
    } else {
      add(key, census.tag(policy, meter), heat, now);
    }
  }

  /** Keeps the state just written at the empty slot where {@link #seek} stopped. */
  void add(long key, int tag, int heat, long now) {
    occupy(key, tag, heat);
    if (isAbove(loads().full)) {
      makeRoom(key, now);
    }
    trim(key, now);
  }

  /** Evicts others until the rings fit the budget. Slots give up their bytes only by shrinking. */
  void trim(long spared, long now) {
    while (bytes() > budgetBytes && size() > 1) {
      if (size() * 10L < capacity() * 7L && capacityFor(75) < capacity()) {
        resize(capacityFor(75));
      } else {
        evict(anySlot(), spared, now);
      }
    }
  }

  /** Lends room for reading a file: states that fitted once may not while the table grows anew. */
  void beginRestoring() {
    budgetBytes *= 2;
  }

  void endRestoring(long now) {
    budgetBytes /= 2;
    if (bytes() > budgetBytes) {
      resize(Math.max(MIN_CAPACITY, Math.ceilDiv(size() * 5, 4)));
      trim(0, now);
    }
  }

  /** Forgets recovered keys, and gives back the room if that leaves much of it. */
  void sweep(long now) {
    dropRecovered(now);
    if (size() == 0) {
      resize(0);
    } else if (capacityFor(64) < capacity() / 2) {
      resize(capacityFor(64));
    }
  }

  private void makeRoom(long spared, long now) {
    long affordable = capacity() + (budgetBytes - bytes()) / slotBytes();
    if (affordable <= capacity() + capacity() / 16) {
      // A new key's home is as random as any slot, and its neighbours are in the cache already.
      evict(home(spared), spared, now);
      return;
    }
    dropRecovered(now);
    // Unless that freed a fair share, the next scan would come too soon to pay for itself.
    Loads loads = loads();
    if (isAbove(loads.relieved)) {
      resize((int) Math.min(affordable, capacityFor(loads.grown)));
    }
  }

  /** A small table is quick at any load, and one near its budget must evict quickly. */
  private Loads loads() {
    return size() > LARGE && bytes() < budgetBytes / 2 ? whenLarge : Loads.QUICK;
  }

  private boolean isAbove(int loadPercent) {
    return size() * 100L > (long) capacity() * loadPercent;
  }

  private int capacityFor(int loadPercent) {
    return (int) (size() * 100L / loadPercent) + MIN_CAPACITY;
  }

  /** Forgets recovered keys, and returns whether there were any. */
  private boolean dropRecovered(long now) {
    int before = size();
    droppedAt = now;
    for (int slot = 0; slot < capacity(); slot++) {
      while (isRecovered(slot, now)) {
        removeAt(slot);
      }
    }
    return size() < before;
  }

  @SuppressWarnings("ShortCircuitBoolean") // Whether a slot is empty is a branch none can predict.
  private boolean isRecovered(int slot, long now) {
    return keyAt(slot) != 0 & expiryAt(slot) <= now;
  }

  private int anySlot() {
    return ThreadLocalRandom.current().nextInt(capacity());
  }

  private void evict(int start, long spared, long now) {
    // A sample can miss the recovered keys, and they pile up where no sweep has come.
    if (now - droppedAt > Stripes.SWEEP_ALL_NANOS && dropRecovered(now)) {
      return;
    }
    int victim = sample(shares.groupToGiveWay(), start, spared, now);
    if (victim < 0) {
      victim = sample(ANY_GROUP, start, spared, now);
    }
    if (expiryAt(victim) > now) {
      census.countEviction(tagAt(victim));
    }
    removeAt(victim);
  }

  /**
   * Returns the slot to give up for a group, or -1. A recovered state of any group will do.
   * Neighbouring keys are a random sample, because the hash is secret.
   */
  private int sample(int group, int start, long spared, long now) {
    // Starting at an empty slot would favour keys that follow a gap, and long runs would only grow.
    int slot = start;
    while (keyAt(slot) == 0 || keyAt(slot) == spared) {
      slot = anySlot();
    }
    int victim = -1;
    long lowest = Long.MAX_VALUE;
    long previous = 0;
    int wanted = SAMPLE;
    for (int seen = 0, left = capacity(); seen < wanted && left > 0; slot = after(slot), left--) {
      long key = keyAt(slot);
      if (key == 0 || key == spared) {
        continue;
      }
      if (expiryAt(slot) <= now) {
        return slot;
      }
      if (group == ANY_GROUP || (groupAt(slot) == group && !KeyHash.ofOneKey(key, spared))) {
        seen += KeyHash.ofOneKey(key, previous) ? 0 : 1;
        previous = key;
        long worth = worth(slot, now);
        if (worth < lowest) {
          lowest = worth;
          victim = slot;
          wanted = heatAt(slot) == HOTTEST ? LARGEST_SAMPLE : SAMPLE;
        }
      }
    }
    return victim;
  }

  /** The coolest is worth least, and of those the first to recover. */
  private long worth(int slot, long now) {
    return ((long) heatAt(slot) << 55) + ((expiryAt(slot) - now) >>> 8);
  }
}
