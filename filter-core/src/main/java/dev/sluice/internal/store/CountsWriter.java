package dev.sluice.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.algorithm.Ring;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Writes one file of counts: first every state, and from then on those that have changed. After a
/// failure the file is still good, but this writer is not, since it has taken changes from the
/// table.
///
/// A stripe is locked only while its states are copied to a buffer, never for the disk.
final class CountsWriter {
  /// A state's record, without its slices.
  static final int STATE_BYTES = 48;

  private static final int FLUSH_BYTES = 128 << 10;

  private final MemoryStore store;
  private final CRC32C crc = new CRC32C();
  private ByteBuffer out = ByteBuffer.allocate(0);
  private long length;
  private int rulesNamed;
  private @Nullable FileHeader written;

  CountsWriter(MemoryStore store) {
    this.store = store;
  }

  /// The size of the file as last written.
  long size() {
    return FileHeader.BYTES + length;
  }

  /// Adds to the file, and returns once that is on the disk. With nothing to add it does nothing.
  void write(FileChannel file) throws IOException {
    FileHeader last = written;
    boolean all = last == null;
    for (Stripe stripe : store.stripes()) {
      stripe.lock();
      try {
        if (all || stripe.changed()) {
          copy(stripe, all);
        }
      } finally {
        stripe.unlock();
      }
      if (out.position() > FLUSH_BYTES) {
        flush(file);
      }
    }
    flush(file);
    long now = store.now();
    long wall = store.clock().wall(now);
    // A step of the wall clock is news too, or the next start would take it for time that passed.
    if (last == null || length > last.length() || wall - now != last.wall() - last.now()) {
      KeyHash hash = store.keyHash();
      written = new FileHeader(hash.seed0(), hash.seed1(), now, wall, length, (int) crc.getValue());
      file.force(false);
      writeAt(file, 0, ByteBuffer.wrap(written.toBytes()));
      file.force(false);
    }
  }

  private void copy(Stripe stripe, boolean all) {
    // Under the lock, so that every rule of this stripe has its number by now.
    List<String> rules = store.stripes().census.names();
    for (; rulesNamed < rules.size(); rulesNamed++) {
      byte[] name = rules.get(rulesNamed).getBytes(UTF_8);
      room(1 + 2 * Character.BYTES + name.length).put(FileHeader.RULE);
      out.putChar((char) rulesNamed).putChar((char) name.length).put(name);
    }
    for (long key : stripe.takeGone()) {
      if (!all) {
        room(1 + Long.BYTES).put(FileHeader.GONE).putLong(key);
      }
    }
    stripe.takeStates(all, slot -> copyState(stripe, slot));
  }

  private void copyState(Stripe stripe, int slot) {
    long[] pairs = Ring.toPairs(stripe.ring());
    int tag = stripe.tagAt(slot);
    room(STATE_BYTES + pairs.length * Long.BYTES)
        .put(FileHeader.STATE)
        .putLong(stripe.keyAt(slot))
        .putChar((char) Census.ruleOf(tag))
        .put((byte) (stripe.heatAt(slot) | (Census.standsForKey(tag) ? 0x80 : 0)))
        .putLong(stripe.expiry())
        .putLong(stripe.time())
        .putLong(stripe.used())
        .putLong(stripe.extra())
        .putInt(pairs.length / 2);
    for (long word : pairs) {
      out.putLong(word);
    }
  }

  private ByteBuffer room(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(2 * out.position() + bytes).put(out.flip());
    }
    return out;
  }

  private void flush(FileChannel file) throws IOException {
    crc.update(out.array(), 0, out.position());
    writeAt(file, size(), out.flip());
    length += out.limit();
    out.clear();
  }

  private static void writeAt(FileChannel file, long position, ByteBuffer bytes)
      throws IOException {
    while (bytes.hasRemaining()) {
      file.write(bytes, position + bytes.position());
    }
  }
}
