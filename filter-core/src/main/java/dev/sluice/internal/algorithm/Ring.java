package dev.sluice.internal.algorithm;

import org.jspecify.annotations.Nullable;

/**
 * A queue of slices, oldest first, in one {@code int[]}: head, size, then three ints a slice (the
 * time of its latest hit, and its hits). A bare array keeps a key with few slices small. Hits that
 * overflow an unsigned int go into further slices with the same time.
 */
public final class Ring {
  private static final int HEAD = 0;
  private static final int SIZE = 1;
  private static final int HEADER = 2;
  private static final int WIDTH = 3;
  private static final long MAX_HITS = 0xffff_ffffL;

  private Ring() {}

  /** Each slice's time and hits by turns, whatever the layout. No ring has no slices. */
  public static long[] toPairs(int @Nullable [] ring) {
    long[] pairs = new long[ring == null ? 0 : 2 * size(ring)];
    for (int i = 0; ring != null && i < size(ring); i++) {
      pairs[2 * i] = time(ring, i);
      pairs[2 * i + 1] = hits(ring, i);
    }
    return pairs;
  }

  public static int @Nullable [] ofPairs(long[] pairs) {
    int[] ring = null;
    for (int at = 0; at < pairs.length; at += 2) {
      ring = push(ring, pairs[at], pairs[at + 1] & MAX_HITS, pairs.length / 2);
    }
    return ring;
  }

  static int size(int[] ring) {
    return ring[SIZE];
  }

  static long time(int[] ring, int index) {
    int at = offset(ring, index);
    return ((long) ring[at] << 32) | Integer.toUnsignedLong(ring[at + 1]);
  }

  static long hits(int[] ring, int index) {
    return Integer.toUnsignedLong(ring[offset(ring, index) + 2]);
  }

  /** Appends a slice, and returns the ring or a larger copy. {@code most} is its likely peak. */
  static int[] push(int @Nullable [] ring, long time, long hits, int most) {
    if (ring == null) {
      ring = new int[HEADER + 2 * WIDTH];
    } else if (HEADER + ring[SIZE] * WIDTH == ring.length) {
      int size = ring[SIZE];
      ring = copy(ring, size < most ? Math.min(2 * size, most) : 2 * size);
    }
    put(ring, ring[SIZE]++, time, Math.min(hits, MAX_HITS));
    return hits > MAX_HITS ? push(ring, time, hits - MAX_HITS, most) : ring;
  }

  /** Like {@link #push}, but joins the newest slice if that covers the time. */
  static int[] add(int @Nullable [] ring, long time, long hits, long sliceNanos, int most) {
    long joined = ring != null && newest(ring) >= time - time % sliceNanos ? pop(ring) : 0;
    return push(ring, time, joined + hits, most);
  }

  /** The time of the newest slice. */
  static long newest(int[] ring) {
    return time(ring, ring[SIZE] - 1);
  }

  /** Drops the newest slice, and returns its hits. */
  static long pop(int[] ring) {
    return hits(ring, --ring[SIZE]);
  }

  /** Drops the oldest slice, and returns its hits. */
  static long dropOldest(int[] ring) {
    long hits = hits(ring, 0);
    ring[HEAD] = offset(ring, 1) - HEADER;
    ring[SIZE]--;
    return hits;
  }

  /** Moves every slice in time. */
  static void shift(int @Nullable [] ring, long nanos) {
    for (int i = 0; ring != null && i < ring[SIZE]; i++) {
      put(ring, i, time(ring, i) + nanos, hits(ring, i));
    }
  }

  /** The hits of the slices at or after a time. */
  static long hitsSince(int @Nullable [] ring, long time) {
    long hits = 0;
    for (int i = 0; ring != null && i < ring[SIZE]; i++) {
      hits += time(ring, i) >= time ? hits(ring, i) : 0;
    }
    return hits;
  }

  /** Drops the slices whose latest hit is at or before {@code time}, and returns their hits. */
  static long dropThrough(int[] ring, long time) {
    long hits = 0;
    while (ring[SIZE] > 0 && time(ring, 0) <= time) {
      hits += dropOldest(ring);
    }
    return hits;
  }

  /** The time of the slice that holds the nth hit, counting from 1. */
  static long timeOfHit(int[] ring, long nth) {
    int index = 0;
    for (long seen = hits(ring, 0); seen < nth; seen += hits(ring, index)) {
      index++;
    }
    return time(ring, index);
  }

  /** Takes up to so many hits from the slices of a span, oldest first. Returns those taken. */
  static long subtract(int[] ring, long from, long through, long most) {
    long taken = 0;
    int kept = 0;
    for (int i = 0; i < ring[SIZE]; i++) {
      long time = time(ring, i);
      long hits = hits(ring, i);
      long part = from <= time && time <= through ? Math.min(hits, most - taken) : 0;
      taken += part;
      if (part == 0 || part < hits) {
        put(ring, kept++, time, hits - part);
      }
    }
    ring[SIZE] = kept;
    return taken;
  }

  private static int[] copy(int[] full, int capacity) {
    int[] larger = new int[HEADER + capacity * WIDTH];
    int head = full[HEAD];
    int toEnd = full.length - HEADER - head;
    System.arraycopy(full, HEADER + head, larger, HEADER, toEnd);
    System.arraycopy(full, HEADER, larger, HEADER + toEnd, head);
    larger[SIZE] = full[SIZE];
    return larger;
  }

  private static void put(int[] ring, int index, long time, long hits) {
    int at = offset(ring, index);
    ring[at] = (int) (time >>> 32);
    ring[at + 1] = (int) time;
    ring[at + 2] = (int) hits;
  }

  private static int offset(int[] ring, int index) {
    int at = HEADER + ring[HEAD] + index * WIDTH;
    return at < ring.length ? at : at - (ring.length - HEADER);
  }
}
