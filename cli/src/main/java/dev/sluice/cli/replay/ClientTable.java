package dev.sluice.cli.replay;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What some values of a rule's key have done: a row of numbers for each, in one array, so that a
/// client costs one cache miss and no object. It is also the cursor: it stands for one client at a
/// time.
final class ClientTable {
  private static final int FIRST_CAPACITY = 16;

  // A row: the id (0 if empty), the requests, and each gauge's peak. A lockout adds the second of
  // the last kept charge, and what each gauge showed after it.
  private static final int REQUESTS = 1;
  private static final int PEAKS = 2;

  private final int gauges;
  private final int keptAt;
  private final int width;
  private final long order;
  private final Map<Long, Refusals> refusals = new HashMap<>();
  private long refusalBytes;
  private long[] rows;
  private int capacity;
  private int size;
  private int at;

  /// With an `order` of 1, rows lie nearly in order of id. Any other odd one shuffles them.
  ClientTable(int gauges, boolean lockout, long order) {
    this.gauges = gauges;
    this.keptAt = PEAKS + gauges;
    this.width = keptAt + (lockout ? 1 + gauges : 0);
    this.order = order;
    this.capacity = FIRST_CAPACITY;
    this.rows = new long[capacity * width];
  }

  /// Moves to a client, and adds it if it is new.
  void seek(long id) {
    find(id);
    if (rows[at] == 0) {
      if (++size > capacity / 4 * 3) {
        grow();
        find(id);
      }
      rows[at] = id;
    }
  }

  private void find(long id) {
    int row = (int) Math.unsignedMultiplyHigh(id * order, capacity) * width;
    while (rows[row] != id && rows[row] != 0) {
      row = row + width == rows.length ? 0 : row + width;
    }
    at = row;
  }

  private void grow() {
    long[] old = rows;
    rows = new long[Math.multiplyExact(old.length, 2)];
    capacity *= 2;
    for (int from = 0; from < old.length; from += width) {
      if (old[from] != 0) {
        find(old[from]);
        System.arraycopy(old, from, rows, at, width);
      }
    }
  }

  void clear() {
    Arrays.fill(rows, 0);
    refusals.clear();
    refusalBytes = 0;
    size = 0;
  }

  /// Moves before the first client.
  void rewind() {
    at = -width;
  }

  /// Moves to the next client, if there is one.
  boolean next() {
    do {
      at += width;
    } while (at < rows.length && rows[at] == 0);
    return at < rows.length;
  }

  /// About how much of the heap it takes.
  long bytes() {
    return 2L * size * width * Long.BYTES + refusalBytes;
  }

  long id() {
    return rows[at];
  }

  long requests() {
    return rows[at + REQUESTS];
  }

  void countRequest() {
    rows[at + REQUESTS]++;
  }

  /// The most that the client has needed on a gauge.
  long peak(int gauge) {
    return rows[at + PEAKS + gauge];
  }

  void need(int gauge, long units) {
    rows[at + PEAKS + gauge] = Math.max(peak(gauge), units);
  }

  boolean hasLockout() {
    return width > keptAt;
  }

  /// Whether a lockout cares, and the client had a charge kept after a second.
  boolean keptAfter(long second) {
    // Stored plus one, so that 0 is never.
    return hasLockout() && rows[at + keptAt] - 1 > Math.max(-1, second);
  }

  void noteKept(long second) {
    rows[at + keptAt] = second + 1;
  }

  long kept(int gauge) {
    return rows[at + keptAt + 1 + gauge];
  }

  void keep(int gauge, long units) {
    rows[at + keptAt + 1 + gauge] = units;
  }

  @Nullable Refusals refusals() {
    return refusals.get(id());
  }

  void refuse(String path, Supplier<Refusals> first) {
    Refusals known = refusals();
    if (known == null) {
      known = first.get();
      refusals.put(id(), known);
    } else {
      refusalBytes -= known.bytes();
    }
    known.add(path);
    refusalBytes += known.bytes();
  }

  /// Adds the client to a table that does not have it.
  void copyTo(ClientTable other) {
    other.seek(id());
    System.arraycopy(rows, at, other.rows, other.at, width);
    Refusals known = refusals();
    if (known != null) {
      other.refusals.put(id(), known);
      other.refusalBytes += known.bytes();
    }
  }

  void writeTo(DataOutput out) throws IOException {
    for (int i = 0; i < keptAt; i++) {
      out.writeLong(rows[at + i]);
    }
    Refusals known = refusals();
    out.writeBoolean(known != null);
    if (known != null) {
      known.writeTo(out);
    }
  }

  /// Reads what a client did, and adds it to what it had done before.
  void addFrom(DataInput in) throws IOException {
    seek(in.readLong());
    rows[at + REQUESTS] += in.readLong();
    for (int i = 0; i < gauges; i++) {
      need(i, in.readLong());
    }
    if (in.readBoolean()) {
      refusals.merge(id(), Refusals.readFrom(in), Refusals::plus);
    }
  }
}
