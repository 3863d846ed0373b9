package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.State;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An open-addressed table of states in one {@code long[]}, so that a decision costs one cache miss
 * and a key costs no object. It is also the cursor: after {@link #seek}, it is that key's state.
 *
 * <p>A slot is five words: the key's hash (0 if empty), the expiry, the time, the extra, and one
 * that packs the units used with a heat and a tag. The caller holds the lock throughout.
 */
class Table extends Mutex implements State {
  // Every probe ends at an empty slot. With fewer, one key over a load of 0.8 would fill the last.
  static final int MIN_CAPACITY = 8;

  /** The bit of a heat that marks a key that has come more than once. */
  static final int RETURNED = 0x40;

  /** The heat of a key that is being refused or is locked out. */
  static final int HOTTEST = 0x7f;

  private static final int EXPIRY = 1;
  private static final int TIME = 2;
  private static final int EXTRA = 3;
  private static final int PACKED = 4;
  private static final int WIDTH = 5;
  private static final int TAG_SHIFT = 43;
  private static final int HEAT_SHIFT = TAG_SHIFT + Census.TAG_BITS;
  // Spares a state with no ring the cache miss of looking for one.
  private static final long HAS_RING = 1L << (TAG_SHIFT - 1);
  static final long MOST_USED = HAS_RING - 1;

  // For a file store: the state is in the file, and it has changed since it was put there.
  private static final long FILED = 1L << 62;
  private static final long CHANGED = 1L << 63;

  // What a key costs its rule's share: its slot, and its part of the empty ones.
  private static final int KEY_BYTES = 50;

  private static final long[] NO_SLOTS = {};
  private static final long[] EMPTY_SLOT = new long[WIDTH];
  private static final int ARRAY_HEADER_BYTES = 16;
  private static final int REFERENCE_BYTES = 4;

  final Shares shares = new Shares();

  // A file lists keys in its writer's order. In that same order, they would pile up in one run.
  private final long order = ThreadLocalRandom.current().nextLong() | 1;

  private long[] slots = NO_SLOTS;
  private int @Nullable [] @Nullable [] rings;
  private long ringBytes;
  private int capacity;
  private int size;
  private int cursor;
  private boolean changed;

  /** The keys that are in the file and no longer here. */
  private LongStream.@Nullable Builder gone;

  final int capacity() {
    return capacity;
  }

  final int size() {
    return size;
  }

  final long bytes() {
    return (long) capacity * slotBytes() + ringBytes;
  }

  final int slotBytes() {
    return WIDTH * Long.BYTES + (rings == null ? 0 : REFERENCE_BYTES);
  }

  /** Moves to a key's slot and returns true, or to the empty slot where it would go. */
  final boolean seek(long key) {
    if (capacity == 0) {
      resize(MIN_CAPACITY);
    }
    long[] words = slots;
    int at = home(key) * WIDTH;
    while (words[at] != key && words[at] != 0) {
      at = at + WIDTH == words.length ? 0 : at + WIDTH;
    }
    cursor = at;
    return words[at] != 0;
  }

  /** The latest expiry among all the states of a key, which lie in one run of slots; or 0. */
  final long wholeAt(long hash) {
    long latest = 0;
    for (int slot = home(hash); size > 0 && keyAt(slot) != 0; slot = after(slot)) {
      if (KeyHash.ofOneKey(keyAt(slot), hash)) {
        latest = Math.max(latest, expiryAt(slot));
      }
    }
    return latest;
  }

  /** Makes the empty slot at the cursor the key's own. */
  final void occupy(long key, int tag, int heat) {
    slots[cursor] = key;
    slots[cursor + PACKED] |= ((long) tag << TAG_SHIFT) | ((long) heat << HEAT_SHIFT);
    size++;
    weigh(KEY_BYTES + bytesOf(ring()));
  }

  /** Sets how much the state at the cursor deserves to stay. One that has returned stays so. */
  final void setHeat(int heat) {
    long packed = slots[cursor + PACKED];
    int old = (int) (packed >>> HEAT_SHIFT) & HOTTEST;
    int change = old ^ (heat | (old & RETURNED));
    if (change != 0) {
      int oldGroup = groupAt(cursor / WIDTH);
      slots[cursor + PACKED] = (packed ^ ((long) change << HEAT_SHIFT)) | CHANGED;
      changed = true;
      if ((change & RETURNED) != 0) {
        shares.add(oldGroup, -(KEY_BYTES + bytesOf(ring())));
        weigh(KEY_BYTES + bytesOf(ring()));
      }
    }
  }

  final long keyAt(int slot) {
    return slots[slot * WIDTH];
  }

  final long expiryAt(int slot) {
    return slots[slot * WIDTH + EXPIRY];
  }

  final int heatAt(int slot) {
    return (int) (slots[slot * WIDTH + PACKED] >>> HEAT_SHIFT) & HOTTEST;
  }

  final int tagAt(int slot) {
    return (int) (slots[slot * WIDTH + PACKED] >>> TAG_SHIFT) & ((1 << Census.TAG_BITS) - 1);
  }

  final int groupAt(int slot) {
    return Shares.group(Census.ruleOf(tagAt(slot)), heatAt(slot) >= RETURNED);
  }

  final void remove(long key) {
    if (seek(key)) {
      removeAt(cursor / WIDTH);
    }
  }

  /** Empties a slot, and pulls back the later keys that had to pass it. */
  final void removeAt(int slot) {
    cursor = slot * WIDTH;
    setRing(null);
    weigh(-KEY_BYTES);
    if ((slots[cursor + PACKED] & FILED) != 0) {
      gone = (gone == null ? LongStream.builder() : gone).add(keyAt(slot));
      changed = true;
    }
    int hole = slot;
    for (int next = after(slot); keyAt(next) != 0; next = after(next)) {
      if (distance(home(keyAt(next)), next) >= distance(hole, next)) {
        copy(slots, next, hole);
        if (rings != null) {
          rings[hole] = rings[next];
          rings[next] = null;
        }
        hole = next;
      }
    }
    copy(EMPTY_SLOT, 0, hole);
    size--;
  }

  /** Moves the keys to a table of another capacity, which leaves a slot empty or is 0. */
  final void resize(int newCapacity) {
    long[] oldSlots = slots;
    int[][] oldRings = ringBytes == 0 ? null : rings;
    int oldCapacity = capacity;
    // Allocate first: if that fails, the table is still whole.
    long[] newSlots = newCapacity == 0 ? NO_SLOTS : new long[newCapacity * WIDTH];
    int[][] newRings = oldRings == null ? null : new int[newCapacity][];
    slots = newSlots;
    rings = newRings;
    capacity = newCapacity;
    for (int from = 0; from < oldCapacity; from++) {
      if (oldSlots[from * WIDTH] != 0) {
        seek(oldSlots[from * WIDTH]);
        copy(oldSlots, from, cursor / WIDTH);
        if (oldRings != null && newRings != null) {
          newRings[cursor / WIDTH] = oldRings[from];
        }
      }
    }
  }

  /** Whether there is anything for {@link #takeGone} or {@link #takeStates}. */
  final boolean changed() {
    return changed;
  }

  /** The keys that {@link #takeStates} has given, and that were removed since the last call. */
  final long[] takeGone() {
    long[] keys = gone == null ? NO_SLOTS : gone.build().toArray();
    gone = null;
    return keys;
  }

  /** Moves to each state in turn: to all, or to those that have changed since the last call. */
  final void takeStates(boolean all, IntConsumer action) {
    for (int slot = 0; slot < capacity; slot++) {
      cursor = slot * WIDTH;
      long packed = slots[cursor + PACKED];
      if (slots[cursor] != 0 && (all || (packed & CHANGED) != 0)) {
        slots[cursor + PACKED] = (packed & ~CHANGED) | FILED;
        action.accept(slot);
      }
    }
    changed = false;
  }

  final int after(int slot) {
    return slot + 1 == capacity ? 0 : slot + 1;
  }

  private int distance(int from, int to) {
    return to >= from ? to - from : to - from + capacity;
  }

  /** Where the search for a key starts. */
  final int home(long key) {
    return KeyHash.home(key, order, capacity);
  }

  private void weigh(long bytes) {
    shares.add(groupAt(cursor / WIDTH), bytes);
  }

  private void copy(long[] source, int from, int to) {
    // For so few words, arraycopy's call costs more than the copying.
    for (int word = 0; word < WIDTH; word++) {
      slots[to * WIDTH + word] = source[from * WIDTH + word];
    }
  }

  @Override
  public final long expiry() {
    return slots[cursor + EXPIRY];
  }

  @Override
  public final long time() {
    return slots[cursor + TIME];
  }

  @Override
  public final long extra() {
    return slots[cursor + EXTRA];
  }

  @Override
  public final long used() {
    return slots[cursor + PACKED] & MOST_USED;
  }

  @Override
  public final void set(long expiry, long time, long used, long extra) {
    long[] words = slots;
    int at = cursor;
    words[at + PACKED] = (words[at + PACKED] & ~MOST_USED) | used | CHANGED;
    changed = true;
    words[at + EXPIRY] = expiry;
    words[at + TIME] = time;
    words[at + EXTRA] = extra;
  }

  @Override
  public final int @Nullable [] ring() {
    return rings == null || (slots[cursor + PACKED] & HAS_RING) == 0 ? null : rings[cursor / WIDTH];
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A ring that was changed in place takes no new bytes.
  public final void setRing(int @Nullable [] ring) {
    int[] old = ring();
    if (ring != old) {
      if (rings == null) {
        rings = new int[capacity][];
      }
      rings[cursor / WIDTH] = ring;
      slots[cursor + PACKED] = (slots[cursor + PACKED] & ~HAS_RING) | (ring == null ? 0 : HAS_RING);
      ringBytes += bytesOf(ring) - bytesOf(old);
      if (slots[cursor] != 0) {
        weigh(bytesOf(ring) - bytesOf(old));
      }
    }
  }

  private static long bytesOf(int @Nullable [] ring) {
    return ring == null ? 0 : (ARRAY_HEADER_BYTES + (long) ring.length * Integer.BYTES + 7) & ~7;
  }
}
