package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Charge;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;

/// Reads a file store's files in tests.
public final class StoreFiles {
  private StoreFiles() {}

  static MemoryStore read(byte[] file, LongSupplier clock) throws IOException {
    return CountsReader.read(new ByteArrayInputStream(file), 1 << 20, clock);
  }

  /// All that a client is told of a charge.
  static List<Long> told(Charge charge) {
    return List.of(
        charge.remaining(), charge.waitNanos(), charge.resetNanos(), charge.delayNanos());
  }

  /// Any bytes are read or refused, both as a file and as the records behind a sound header.
  public static void checkReadOrRefused(byte[] bytes) throws IOException {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    byte[] header = new FileHeader(1, 2, 0, 0, bytes.length, (int) crc.getValue()).toBytes();
    byte[] sound = ByteBuffer.allocate(header.length + bytes.length).put(header).put(bytes).array();
    for (byte[] file : List.of(bytes, sound)) {
      try (MemoryStore store =
          CountsReader.read(new ByteArrayInputStream(file), MemoryStore.MIN_BYTES, () -> 0)) {
        assertThat(store.census().values().stream().mapToLong(Census.Share::liveKeys).sum())
            .isLessThanOrEqualTo(bytes.length / CountsWriter.STATE_BYTES);
      } catch (FileHeader.Unreadable e) {
        assertThat(e.getMessage()).matches("is damaged: .+|has format .+");
      }
    }
  }
}
