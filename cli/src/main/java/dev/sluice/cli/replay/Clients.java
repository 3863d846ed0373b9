package dev.sluice.cli.replay;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.spi.Key;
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

  /// Some clients of one part, which lie together in the file.
  private record Run(long position, int clients) {}

  private final int gauges;
  private final long lockoutSeconds;
  private final int leastRoom;
  private final Map<Key, Client> inHeap = new HashMap<>();

  // A client's id decides its part, and a part fits the heap.
  private final Map<Integer, List<Run>> runsByPart = new HashMap<>();
  private @Nullable FileChannel file;
  private long room;
  private long held;

  /// `room` is how many clients and paths the heap may hold.
  Clients(int gauges, long lockoutSeconds, int room) {
    this.gauges = gauges;
    this.lockoutSeconds = lockoutSeconds;
    this.leastRoom = room;
    this.room = room;
  }

  /// A client, which is good until the next call.
  Client get(Key key, long second) {
    if (held > room) {
      moveOut(second - lockoutSeconds);
    }
    Client client = inHeap.get(key);
    if (client == null) {
      client = Client.of(key, gauges);
      inHeap.put(key, client);
      held++;
    }
    return client;
  }

  void refuse(Client client, String path) {
    client.refused++;
    held += client.refusedAt(path, 1);
  }

  /// Moves out all but those whose next request could meet a lockout.
  private void moveOut(long keptBy) {
    Map<Integer, List<Client>> parts = new HashMap<>();
    for (var clients = inHeap.values().iterator(); clients.hasNext(); ) {
      Client client = clients.next();
      if (client.kept == null || client.keptAt <= keptBy) {
        int part = (client.id.hashCode() * 0x9e3779b9) >>> (Integer.SIZE - PART_BITS);
        parts.computeIfAbsent(part, _ -> new ArrayList<>()).add(client);
        held -= 1 + client.pathCount();
        clients.remove();
      }
    }
    parts.forEach(this::write);
    room = Math.max(leastRoom, 2 * held);
  }

  private void write(int part, List<Client> clients) {
    try {
      if (file == null) {
        file = FileChannel.open(Files.createTempFile("sluice", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      runsByPart
          .computeIfAbsent(part, _ -> new ArrayList<>())
          .add(new Run(file.position(), clients.size()));
      var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      for (Client client : clients) {
        client.writeTo(out);
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("The clients could not be kept in a temporary file", e);
    }
  }

  /// Gives each client to an action, once. It is the last call.
  void drain(Consumer<Client> action) throws IOException {
    if (file == null) {
      inHeap.values().forEach(action);
      return;
    }
    moveOut(Long.MAX_VALUE);
    for (List<Run> runs : runsByPart.values()) {
      Map<String, Client> whole = new HashMap<>();
      for (Run run : runs) {
        file.position(run.position);
        var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
        for (int i = 0; i < run.clients; i++) {
          Client client = Client.readFrom(in, gauges);
          whole.merge(client.id, client, Client::plus);
        }
      }
      whole.values().forEach(action);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
