package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Meter;
import dev.sluice.spi.Policy;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A table with a budget: it decides when to grow, when to shrink and whom to forget.
 *
 * <p>It grows by a quarter at a time, so the load stays between 0.64 and 0.8 and a key never costs
 * more than 64 bytes. At its budget, the victim is the best of a small random sample. In strict
 * order newcomers would only evict each other, and so go unlimited.
 */
@SuppressWarnings("serial") // Never serialized.
final class Stripe extends Table {
  /** The heat of a key that is being refused or is locked out. */
  static final int HOTTEST = 0xffff;

  private static final int SAMPLE = 6;

  private final long budgetBytes;
  private final Census census;

  Stripe(long budgetBytes, Census census) {
    this.budgetBytes = budgetBytes;
    this.census = census;
  }

  /** The heat of a share of a limit. A float's top bits keep the order of very small shares too. */
  static int heat(long used, long capacity) {
    return Float.floatToRawIntBits((float) used / capacity) >>> 15;
  }

  /** Keeps the state just written at the cursor. The cursor means nothing afterwards. */
  void save(long key, boolean found, int heat, Policy policy, @Nullable Meter meter, long now) {
    setHeat(heat);
    if (!found) {
      occupy(key, census.tag(policy, meter));
      if (size() * 5L > capacity() * 4L) {
        makeRoom(key, now);
      }
    }
    trim(key, now);
  }

  /** Evicts others until the rings fit the budget. Slots give up their bytes only by shrinking. */
  void trim(long spared, long now) {
    while (bytes() > budgetBytes && size() > 1) {
      if (size() * 10L < capacity() * 7L && capacityFor(75) < capacity()) {
        resize(capacityFor(75));
      } else {
        evict(spared, now);
      }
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
      evict(spared, now);
      return;
    }
    dropRecovered(now);
    // Unless that freed a fair share, the next scan would come too soon to pay for itself.
    if (size() * 4L > capacity() * 3L) {
      resize((int) Math.min(affordable, capacityFor(64)));
    }
  }

  private int capacityFor(int loadPercent) {
    return (int) (size() * 100L / loadPercent) + MIN_CAPACITY;
  }

  private void dropRecovered(long now) {
    for (int slot = 0; slot < capacity(); slot++) {
      while (isRecovered(slot, now)) {
        removeAt(slot);
      }
    }
  }

  @SuppressWarnings("ShortCircuitBoolean") // Whether a slot is empty is a branch none can predict.
  private boolean isRecovered(int slot, long now) {
    return keyAt(slot) != 0 & expiryAt(slot) <= now;
  }

  /** Neighbouring slots are a random sample, because the hash is secret. */
  private void evict(long spared, long now) {
    // Starting at an empty slot would favour keys that follow a gap, and long runs would only grow.
    int slot;
    do {
      slot = ThreadLocalRandom.current().nextInt(capacity());
    } while (keyAt(slot) == 0);
    int victim = slot;
    long lowest = Long.MAX_VALUE;
    for (int seen = 0; seen < SAMPLE; slot = after(slot)) {
      long key = keyAt(slot);
      if (key != 0 && key != spared) {
        seen++;
        long worth = worth(slot, now);
        if (worth < lowest) {
          lowest = worth;
          victim = slot;
        }
      }
    }
    if (expiryAt(victim) > now) {
      census.countEviction(tagAt(victim));
    }
    removeAt(victim);
  }

  /** Recovered keys are worth least, then the coolest, and of those the first to recover. */
  private long worth(int slot, long now) {
    long life = expiryAt(slot) - now;
    return life <= 0 ? 0 : ((long) heatAt(slot) << 46) + (life >>> 17) + 1;
  }
}
