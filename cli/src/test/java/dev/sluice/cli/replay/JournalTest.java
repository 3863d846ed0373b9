package dev.sluice.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
  /// All in the file, some in the heap, and all in the heap.
  @ParameterizedTest
  @ValueSource(longs = {0, 1 << 20, 100 << 20})
  void givesEachPartBackInOrderAndNoEntryInPieces(long room) throws Exception {
    Random random = new Random(1);
    List<ByteArrayOutputStream> written =
        Stream.generate(ByteArrayOutputStream::new).limit(Journal.PARTS).toList();
    try (Journal journal = new Journal(room)) {
      byte[] entry = new byte[127];
      for (int i = 0; i < 100_000; i++) {
        int part = (int) (Journal.PARTS * Math.pow(random.nextDouble(), 4));
        random.nextBytes(entry);
        entry[0] = (byte) random.nextInt(1, entry.length);
        journal.append(part, entry, entry[0]);
        written.get(part).write(entry, 0, entry[0]);
      }
      for (int part = 0; part < Journal.PARTS; part++) {
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        journal.read(
            part,
            block -> {
              while (block.hasRemaining()) {
                int length = block.get(block.position());
                block.get(entry, 0, length);
                read.write(entry, 0, length);
              }
            });
        assertThat(read.toByteArray()).isEqualTo(written.get(part).toByteArray());
      }
    }
  }
}
