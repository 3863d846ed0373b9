package dev.sluice.cli.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/// Several logs as one, in order of time.
public final class Logs implements Closeable {
  private static final int MOST_LATE_PERCENT = 5;

  /// A log, and its next request. Of equal times the lowest `turn` goes first.
  private record Head(LogFile file, int rank, int turn, Line.Request request) {}

  private final List<LogFile> files = new ArrayList<>();
  private final Skipped skipped = new Skipped();
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>(
          Comparator.comparingLong((Head it) -> it.request.second()).thenComparingInt(Head::turn));
  private final Sorter sorter = new Sorter(Runtime.getRuntime().maxMemory() / 4);
  private long requests;
  private long readAheadTo;

  /// Reads each log, given by its name, up to its first request.
  ///
  /// @throws LogException if one is no access log, or none holds a request
  public Logs(Map<String, InputStream> logs) {
    logs.forEach((name, bytes) -> {
      try {
        files.add(new LogFile(name, bytes, skipped));
      } catch (IOException e) {
        throw new LogException(name + " cannot be read: " + e);
      }
      Line.Request first = files.getLast().first();
      if (first != null) {
        heads.add(new Head(files.getLast(), files.size(), files.size(), first));
      }
    });
    if (heads.isEmpty()) {
      throw new LogException(
          "There is no request for a path in " + String.join(", ", logs.keySet()));
    }
  }

  /// The fields that every log begins with. Ask before [#next].
  public Format format() {
    return Format.least(heads.stream().map(head -> head.request.format()));
  }

  /// Says whether the query, and the referrer and user agent, will be read. They are most of a log,
  /// and need not be kept otherwise.
  public void keep(boolean query, boolean agent) {
    files.forEach(file -> file.parser.keep(query, agent));
  }

  /// The next requests, some hundreds of them; none at the end.
  ///
  /// @throws LogException if a log cannot be read to its end, or is far out of order
  public List<Line.Request> next() {
    // A busy log yields many batches at once. Reading a little with each keeps both cores at work.
    readAheadTo = requests + (sorter.hasBatch() ? Sorter.BATCH : 0);
    while (wantsMore() && !heads.isEmpty()) {
      readEarliest();
    }
    if (heads.isEmpty()) {
      finish();
    }
    return sorter.takeBatch();
  }

  private boolean wantsMore() {
    return !sorter.hasBatch() || (requests < readAheadTo && !sorter.hasBacklog());
  }

  /// Reads the log that is furthest behind, until another is or no more is wanted.
  private void readEarliest() {
    Head head = heads.remove();
    long othersBegin = heads.isEmpty() ? Long.MAX_VALUE : heads.element().request.second();
    Line.Request request = head.request;
    while (request != null && request.second() <= othersBegin && wantsMore()) {
      sorter.add(request);
      requests++;
      request = head.file.next();
    }
    if (request != null) {
      // A log that only a batch has stopped goes on, or the order would depend on where batches
      // end.
      int turn = request.second() <= othersBegin ? 0 : head.rank;
      heads.add(new Head(head.file, head.rank, turn, request));
    }
  }

  private void finish() {
    sorter.finish();
    // Played in one instant, so many would look like a flood.
    if (sorter.farLate() * 100 > requests * MOST_LATE_PERCENT) {
      throw new LogException(
          "%d of %d requests are far out of order, as when logs are joined end to end. Name each file, and Sluice merges them by time."
              .formatted(sorter.farLate(), requests));
    }
  }

  public Skipped skipped() {
    return skipped;
  }

  /// What a reader of the results should know of the logs.
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    files.stream()
        .filter(file -> file.cutShort)
        .forEach(file -> notes.add(file.name + " breaks off; it was read as far as it goes."));
    if (sorter.late() > 0) {
      notes.add(
          "Requests too far out of order to sort, and so played late: " + sorter.late() + ".");
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    for (LogFile file : files) {
      file.close();
    }
  }
}
