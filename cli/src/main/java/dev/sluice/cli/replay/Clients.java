package dev.sluice.cli.replay;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Every client of one rule. When they outgrow their share of the heap, they move to a temporary
/// file, so that the figures stay exact however many there are.
final class Clients implements Closeable {
  private static final int PART_BITS = 8;

  // Clients that come in order of id would pile up in a growing table of that same order.
  private static final long SHUFFLED = 0x9e37_79b9_7f4a_7c15L;

  /// Some clients of one part, which lie together in the file.
  private record Run(long position, int clients) {}

  private final int gauges;
  private final long lockoutSeconds;
  private final long leastRoom;
  private final ClientTable inHeap;

  // A client's id decides its part, and a part fits the heap.
  private final Map<Long, List<Run>> runsByPart = new HashMap<>();
  private @Nullable FileChannel file;
  private long room;

  /// `room` is how many bytes of the heap they may take.
  Clients(int gauges, long lockoutSeconds, long room) {
    this.gauges = gauges;
    this.lockoutSeconds = lockoutSeconds;
    this.leastRoom = room;
    this.room = room;
    this.inHeap = newTable(1);
  }

  private ClientTable newTable(long order) {
    return new ClientTable(gauges, lockoutSeconds > 0, order);
  }

  /// A table that stands at a client until the next call.
  ClientTable seek(long id, long second) {
    if (inHeap.bytes() > room) {
      moveOut(second - lockoutSeconds);
    }
    inHeap.seek(id);
    return inHeap;
  }

  /// Moves out all but those whose next request could meet a lockout.
  private void moveOut(long keptBy) {
    ClientTable staying = newTable(SHUFFLED);
    try {
      if (file == null) {
        file = FileChannel.open(Files.createTempFile("sluice", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      inHeap.rewind();
      for (boolean more = inHeap.next(); more; ) {
        long part = partOf(inHeap);
        long position = file.position();
        int clients = 0;
        for (; more && partOf(inHeap) == part; more = inHeap.next()) {
          if (inHeap.keptAfter(keptBy)) {
            inHeap.copyTo(staying);
          } else {
            inHeap.writeTo(out);
            clients++;
          }
        }
        out.flush();
        runsByPart.computeIfAbsent(part, _ -> new ArrayList<>()).add(new Run(position, clients));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The clients could not be kept in a temporary file", e);
    }
    inHeap.clear();
    forEach(staying, client -> client.copyTo(inHeap));
    room = Math.max(leastRoom, 2 * inHeap.bytes());
  }

  private static long partOf(ClientTable client) {
    return client.id() >>> (Long.SIZE - PART_BITS);
  }

  /// Gives each client to an action, once. It is the last call.
  void drain(Consumer<ClientTable> action) throws IOException {
    if (file == null) {
      forEach(inHeap, action);
      return;
    }
    moveOut(Long.MAX_VALUE);
    for (List<Run> runs : runsByPart.values()) {
      ClientTable whole = newTable(SHUFFLED);
      for (Run run : runs) {
        file.position(run.position);
        var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
        for (int i = 0; i < run.clients; i++) {
          whole.addFrom(in);
        }
      }
      forEach(whole, action);
    }
  }

  private static void forEach(ClientTable clients, Consumer<ClientTable> action) {
    for (clients.rewind(); clients.next(); ) {
      action.accept(clients);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
