package dev.sluice.internal.store;

import java.util.Arrays;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/// The stripes of one memory store, each with an equal part of its budget.
final class Stripes implements Iterable<Stripe> {
  private static final long STRIPE_BYTES = 256L << 10;

  // G1 gives an array of over 1/4096 of the heap whole regions, which can double what it costs.
  private static final int MAX_STRIPES = 1 << KeyHash.STRIPE_BITS;

  private static final long KEPT_BYTES = 1 << 10;
  static final long SWEEP_ALL_NANOS = TimeUnit.SECONDS.toNanos(30);

  final Census census = new Census();

  private final Stripe[] stripes;
  private final AtomicLong nextSweep = new AtomicLong();
  // Only whoever has won a turn counts it.
  private int sweeps;

  /// `count` is a power of two.
  Stripes(long maxBytes, int count) {
    this(maxBytes, count, Stripe.Loads.COMPACT);
  }

  private Stripes(long maxBytes, int count, Stripe.Loads whenLarge) {
    stripes = new Stripe[count];
    Arrays.setAll(stripes, _ -> new Stripe(maxBytes / count, census, whenLarge));
  }

  /// Stripes for one thread: a sixteenth as many, which stay in the cache, and roomy while the
  /// budget allows. The clock does not sweep them, because it may run through a month in seconds.
  static Stripes forRehearsal(long maxBytes) {
    Stripes stripes = new Stripes(maxBytes, countFor(maxBytes / 16), Stripe.Loads.ROOMY);
    stripes.nextSweep.set(Long.MAX_VALUE);
    return stripes;
  }

  static int countFor(long maxBytes) {
    return Integer.highestOneBit(Math.clamp(maxBytes / STRIPE_BYTES, 1, MAX_STRIPES));
  }

  int indexOf(long hash) {
    return KeyHash.stripe(hash, stripes.length);
  }

  /// Locks the stripes with these indexes, which it sorts: with one order, nobody waits in a
  /// circle.
  void lockAll(int[] indexes) {
    Arrays.sort(indexes);
    for (int i = 0; i < indexes.length; i++) {
      if (i == 0 || indexes[i] != indexes[i - 1]) {
        stripes[indexes[i]].lock();
      }
    }
  }

  void unlockAll(int[] sorted) {
    for (int i = 0; i < sorted.length; i++) {
      if (i == 0 || sorted[i] != sorted[i - 1]) {
        stripes[sorted[i]].unlock();
      }
    }
  }

  Stripe of(long hash) {
    return stripes[indexOf(hash)];
  }

  @Override
  public Iterator<Stripe> iterator() {
    return Arrays.asList(stripes).iterator();
  }

  long bytes() {
    long bytes = 0;
    for (Stripe stripe : stripes) {
      stripe.lock();
      bytes += stripe.bytes();
      stripe.unlock();
    }
    return bytes;
  }

  /// When all of a key's states will have expired, under whichever plans it was charged.
  long wholeAt(long hash) {
    Stripe stripe = of(hash);
    stripe.lock();
    try {
      return stripe.wholeAt(hash);
    } finally {
      stripe.unlock();
    }
  }

  /// Callers take turns to sweep one stripe, so that memory comes back with no thread.
  void sweepIfDue(long now) {
    long due = nextSweep.get();
    if (now >= due) {
      long step = SWEEP_ALL_NANOS / stripes.length;
      long turn = Math.max(due, now - SWEEP_ALL_NANOS) / step;
      if (nextSweep.compareAndSet(due, (turn + 1) * step)) {
        // By count, not by the clock, or a steady trickle would always meet the same stripes.
        sweep(stripes[sweeps++ & (stripes.length - 1)], now);
      }
    }
  }

  /// A stripe with little to give back would only be made anew by its next key.
  private static void sweep(Stripe stripe, long now) {
    stripe.lock();
    try {
      if (stripe.bytes() > KEPT_BYTES) {
        stripe.sweep(stripe.notBefore(now));
      }
    } finally {
      stripe.unlock();
    }
  }
}
