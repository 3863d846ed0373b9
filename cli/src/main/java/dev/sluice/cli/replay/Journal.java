package dev.sluice.cli.replay;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Bytes that are written to many parts by turns, and then read a part at a time. What outgrows its
/// share of the heap goes to a temporary file.
final class Journal implements Closeable {
  static final int PARTS = 256;

  // In the file, a block begins with the position of its part's next one, and its own length.
  private static final int BLOCK = 16 << 10;
  private static final int HEADER = Long.BYTES + Integer.BYTES;

  /// Its oldest blocks are in the heap, and later ones in the file.
  private static final class Part {
    final List<ByteBuffer> held = new ArrayList<>();
    long firstFiled = -1;
    long nextFiled = -1;
  }

  private final Part[] parts = new Part[PARTS];

  // Each part's newest block, and how much of it is used. An object for each would miss the cache.
  private final ByteBuffer open = ByteBuffer.allocate(PARTS * BLOCK);
  private final int[] lengths = new int[PARTS];

  private long room;
  private @Nullable FileChannel file;
  private long blocksInFile;

  /// `room` is how many bytes of the heap its full blocks may take.
  Journal(long room) {
    this.room = room;
    Arrays.setAll(parts, _ -> new Part());
    Arrays.fill(lengths, HEADER);
  }

  /// Adds the first bytes of an array to a part; a few thousand at most.
  void append(int index, byte[] entry, int length) {
    if (lengths[index] + length > BLOCK) {
      putAway(parts[index], openBlock(index));
      lengths[index] = HEADER;
    }
    open.put(index * BLOCK + lengths[index], entry, 0, length);
    lengths[index] += length;
  }

  private ByteBuffer openBlock(int index) {
    return open.slice(index * BLOCK, BLOCK).limit(lengths[index]);
  }

  private void putAway(Part part, ByteBuffer block) {
    if (room >= BLOCK) {
      room -= BLOCK;
      part.held.add(ByteBuffer.allocate(block.limit()).put(block));
      return;
    }
    if (part.firstFiled < 0) {
      part.firstFiled = part.nextFiled = BLOCK * blocksInFile++;
    }
    long position = part.nextFiled;
    part.nextFiled = BLOCK * blocksInFile++;
    block.putLong(0, part.nextFiled).putInt(Long.BYTES, block.limit()).clear();
    try {
      if (file == null) {
        file = FileChannel.open(Files.createTempFile("sluice", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      while (block.hasRemaining()) {
        file.write(block, position + block.position());
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /// Gives each of a part's blocks in turn. Several threads may each read a part.
  void read(int index, Consumer<ByteBuffer> entries) {
    Part part = parts[index];
    part.held.forEach(block -> entries.accept(block.position(HEADER)));
    ByteBuffer block = ByteBuffer.allocate(BLOCK);
    for (long position = part.firstFiled; position != part.nextFiled; position = block.getLong(0)) {
      fill(block.clear(), position);
      entries.accept(block.limit(block.getInt(Long.BYTES)).position(HEADER));
    }
    entries.accept(openBlock(index).position(HEADER));
  }

  private void fill(ByteBuffer block, long position) {
    try {
      while (block.hasRemaining()) {
        if (requireNonNull(file).read(block, position + block.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static UncheckedIOException failure(IOException e) {
    return new UncheckedIOException(
        "A long replay needs room for a temporary file (-Djava.io.tmpdir chooses the folder), and %s failed"
            .formatted(System.getProperty("java.io.tmpdir")),
        e);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
