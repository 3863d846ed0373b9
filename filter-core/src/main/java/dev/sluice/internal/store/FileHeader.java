package dev.sluice.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/// The start of a file of counts, whose format is in docs/stores.md. It is written last, so it
/// vouches only for records that are on the disk, and what a crash leaves after them is not read.
///
/// @param now the store's elapsed time at the latest save
/// @param wall the wall clock's reading then
/// @param length the bytes of the records that follow
/// @param checksum their CRC-32C
record FileHeader(long seed0, long seed1, long now, long wall, long length, int checksum) {
  static final int BYTES = 60;

  // The first byte of each kind of record.
  static final byte RULE = 'R';
  static final byte STATE = 'S';
  static final byte GONE = 'G';

  private static final byte[] MAGIC = "SLUICEFS".getBytes(US_ASCII);
  private static final int VERSION = 1;

  /// A file cannot be read as counts. The message completes "The file …".
  static final class Unreadable extends IOException {
    private static final long serialVersionUID = 1L;

    Unreadable(String message) {
      super(message);
    }

    static Unreadable damaged(String why) {
      return new Unreadable("is damaged: " + why);
    }
  }

  static FileHeader parse(byte[] bytes) throws Unreadable {
    if (bytes.length < BYTES) {
      throw Unreadable.damaged("it is cut short");
    }
    if (!Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw Unreadable.damaged("it does not start as Sluice's files do");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).position(MAGIC.length);
    int version = in.getInt();
    if (version != VERSION) {
      throw new Unreadable("has format " + version + ", and this Sluice reads format " + VERSION);
    }
    FileHeader header =
        new FileHeader(
            in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getInt());
    if (!Arrays.equals(header.toBytes(), bytes)) {
      throw Unreadable.damaged("its header fails the checksum");
    }
    if (header.length < 0 || header.wall < 0 || header.now < 0 || header.now > Long.MAX_VALUE / 2) {
      throw Unreadable.damaged("its header has a length or time that cannot be");
    }
    return header;
  }

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(BYTES).put(MAGIC).putInt(VERSION);
    out.putLong(seed0).putLong(seed1).putLong(now).putLong(wall).putLong(length).putInt(checksum);
    CRC32C crc = new CRC32C();
    crc.update(out.array(), 0, out.position());
    return out.putInt((int) crc.getValue()).array();
  }
}
