package dev.sluice.cli.replay;

import dev.sluice.spi.Key;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What one value of a rule's key has done.
final class Client {
  private static final int MOST_PATHS = 16;
  private static final int SHOWN_PATHS = 3;
  private static final int MOST_CHARS = 200;
  private static final Comparator<Report.RefusedPath> MOST_REFUSED_FIRST =
      (one, other) ->
          one.refused() == other.refused()
              ? one.path().compareTo(other.path())
              : Long.compare(other.refused(), one.refused());

  /// Tells it from every other, and is short.
  final String id;

  /// The most that it has needed, on each of its rule's gauges.
  final long[] peaks;

  /// For each gauge, what it had used after its last kept charge; null if no lockout cares.
  long @Nullable [] kept;

  /// The second of that charge.
  long keptAt;

  long requests;
  long refused;
  private String shown = "";
  private String address = "";
  private Map<String, Long> paths = Map.of();

  private Client(String id, int gauges) {
    this.id = id;
    this.peaks = new long[gauges];
  }

  static Client of(Key key, int gauges) {
    // No address has a space, and the shorter id is quicker to hash.
    String id =
        key.kind().equals(Key.ADDRESS) ? key.value() : key.kind().text() + " " + key.value();
    return new Client(
        id.length() > MOST_CHARS ? Base64.getEncoder().encodeToString(Key.sha256(id)) : id, gauges);
  }

  /// Says who it is, which is needed only once it has been refused.
  void name(String shown, String address) {
    this.shown = shown;
    this.address = address;
  }

  /// Counts refusals at a path, and returns how many more paths it now holds.
  int refusedAt(String path, long times) {
    int before = paths.size();
    String shortened = path.length() > MOST_CHARS ? path.substring(0, MOST_CHARS) + "..." : path;
    if (before == 0) {
      paths = HashMap.newHashMap(2);
    } else if (before >= MOST_PATHS && !paths.containsKey(shortened)) {
      // The rarer half make room, so that a scanner's paths cannot fill the heap.
      ranked().subList(MOST_PATHS / 2, before).forEach(rare -> paths.remove(rare.path()));
    }
    paths.merge(shortened, times, Long::sum);
    return paths.size() - before;
  }

  int pathCount() {
    return paths.size();
  }

  private List<Report.RefusedPath> ranked() {
    List<Report.RefusedPath> ranked = new ArrayList<>(paths.size());
    paths.forEach((path, times) -> ranked.add(new Report.RefusedPath(path, times)));
    ranked.sort(MOST_REFUSED_FIRST);
    return ranked;
  }

  Report.RefusedClient report() {
    return new Report.RefusedClient(
        shown, address, requests, refused, ranked().stream().limit(SHOWN_PATHS).toList());
  }

  /// Adds what the same client did at a later time.
  Client plus(Client later) {
    for (int i = 0; i < peaks.length; i++) {
      peaks[i] = Math.max(peaks[i], later.peaks[i]);
    }
    if (refused == 0) {
      name(later.shown, later.address);
    }
    requests += later.requests;
    refused += later.refused;
    later.paths.forEach(this::refusedAt);
    return this;
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeUTF(id);
    for (long peak : peaks) {
      out.writeLong(peak);
    }
    out.writeLong(requests);
    out.writeLong(refused);
    if (refused > 0) {
      out.writeUTF(shown);
      out.writeUTF(address);
      out.writeByte(paths.size());
      for (Map.Entry<String, Long> path : paths.entrySet()) {
        out.writeUTF(path.getKey());
        out.writeLong(path.getValue());
      }
    }
  }

  static Client readFrom(DataInput in, int gauges) throws IOException {
    Client client = new Client(in.readUTF(), gauges);
    for (int i = 0; i < gauges; i++) {
      client.peaks[i] = in.readLong();
    }
    client.requests = in.readLong();
    client.refused = in.readLong();
    if (client.refused > 0) {
      client.name(in.readUTF(), in.readUTF());
      for (int paths = in.readByte(); paths > 0; paths--) {
        client.refusedAt(in.readUTF(), in.readLong());
      }
    }
    return client;
  }
}
