package dev.sluice.internal.store;

import static dev.sluice.internal.store.FileHeader.Unreadable.damaged;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.algorithm.Ring;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Makes a memory store from a file of counts. A later record about a state replaces an earlier.
final class CountsReader {
  private static final int MOST_SLICES = 1 << 26;

  private final InputStream in;
  private final MemoryStore store;
  private final long now;
  private final CRC32C crc = new CRC32C();
  private final Map<Character, String> rules = new HashMap<>();
  private long left;

  private CountsReader(InputStream in, long length, MemoryStore store) {
    this.in = in;
    this.left = length;
    this.store = store;
    this.now = store.now();
  }

  /// Reads a whole file. States that do not fit `maxBytes` are evicted, as they would be in use.
  ///
  /// @throws FileHeader.Unreadable if any byte that the header vouches for is wrong
  static MemoryStore read(InputStream in, long maxBytes, @Nullable LongSupplier clock)
      throws IOException {
    FileHeader header = FileHeader.parse(in.readNBytes(FileHeader.BYTES));
    MemoryStore store =
        new MemoryStore(maxBytes, clock, new KeyHash(header.seed0(), header.seed1()));
    store.clock().resume(header.now(), header.wall());
    CountsReader reader = new CountsReader(in, header.length(), store);
    store.stripes().forEach(Stripe::beginRestoring);
    while (reader.left > 0) {
      reader.readRecord();
    }
    if ((int) reader.crc.getValue() != header.checksum()) {
      throw damaged("its records fail the checksum");
    }
    store.stripes().forEach(stripe -> stripe.endRestoring(reader.now));
    return store;
  }

  private void readRecord() throws IOException {
    switch (next(1).get()) {
      case FileHeader.RULE -> {
        ByteBuffer head = next(2 * Character.BYTES);
        rules.put(head.getChar(), new String(next(head.getChar()).array(), UTF_8));
      }
      case FileHeader.STATE -> readState(next(CountsWriter.STATE_BYTES - 1));
      case FileHeader.GONE -> forget(next(Long.BYTES).getLong());
      default -> throw damaged("it has a record of no known kind");
    }
  }

  private void readState(ByteBuffer head) throws IOException {
    long key = head.getLong();
    String rule = rules.get(head.getChar());
    byte standing = head.get();
    long expiry = head.getLong();
    long time = head.getLong();
    long used = head.getLong();
    long extra = head.getLong();
    int slices = head.getInt();
    if (rule == null || used < 0 || used > Table.MOST_USED || slices < 0 || slices > MOST_SLICES) {
      throw damaged("it has a count that cannot be");
    }
    long[] pairs = readSlices(slices);
    Stripe stripe = forget(key);
    if (expiry > now) {
      stripe.seek(key);
      stripe.set(expiry, time, used, extra);
      stripe.setRing(Ring.ofPairs(pairs));
      stripe.add(
          key, store.stripes().census.tag(rule, standing < 0), standing & Table.HOTTEST, now);
    }
  }

  private long[] readSlices(int slices) throws IOException {
    LongBuffer words = next(slices * 2 * Long.BYTES).asLongBuffer();
    long[] pairs = new long[2 * slices];
    words.get(pairs);
    for (int at = 1; at < pairs.length; at += 2) {
      if (pairs[at] >>> Integer.SIZE != 0) {
        throw damaged("it has a slice that cannot be");
      }
    }
    return pairs;
  }

  // No other thread has the store yet, so nothing is locked.
  private Stripe forget(long key) throws IOException {
    if ((key & 1) == 0) {
      throw damaged("it has a key that cannot be");
    }
    Stripe stripe = store.stripes().of(key);
    stripe.remove(key);
    return stripe;
  }

  private ByteBuffer next(int count) throws IOException {
    if (count > left) {
      throw damaged("a record runs past the end");
    }
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw damaged("it is cut short");
    }
    left -= count;
    crc.update(bytes);
    return ByteBuffer.wrap(bytes);
  }
}
