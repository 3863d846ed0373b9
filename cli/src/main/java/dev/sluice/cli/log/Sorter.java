package dev.sluice.cli.log;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Holds requests back until no earlier one can come, and passes them on in batches. Those of one
/// second keep their order.
final class Sorter {
  static final long DISORDER_SECONDS = 60;
  // A log this short is sorted whatever its order.
  private static final long SHORT_LOG_BYTES = 4 << 20;
  // In a longer one, holding this much rides out a wrong date, and still fits the CPU's cache.
  private static final long BATCH_BYTES = 128 << 10;
  private static final int OPEN_SECONDS = 128;

  /// Requests of one second, in the order they came. Only these are sorted, however busy the log.
  private static final class Group {
    final long second;
    final List<Line.Request> requests = new ArrayList<>();
    long bytes;

    Group(long second) {
      this.second = second;
    }
  }

  private final List<Group> held = new ArrayList<>();
  // The groups that can still grow, by their second.
  private @Nullable Group[] open = new Group[OPEN_SECONDS];
  private final long mostBytes;
  private long heldBytes;
  private long sortAtBytes;
  private long passed = -1;
  private long late;
  private long farLate;

  Sorter(long mostBytes) {
    this.mostBytes = mostBytes;
    this.sortAtBytes = Math.min(mostBytes, SHORT_LOG_BYTES);
  }

  /// Takes the request that has the earliest time among the next ones of all logs.
  void add(Line.Request request, Consumer<List<Line.Request>> next) {
    long second = request.second();
    if (second < passed) {
      late++;
      farLate += second < passed - DISORDER_SECONDS ? 1 : 0;
    }
    int place = (int) second & (OPEN_SECONDS - 1);
    Group group = open[place];
    if (group == null || group.second != second || group.bytes > BATCH_BYTES) {
      group = new Group(second);
      open[place] = group;
      held.add(group);
    }
    long bytes = bytesOf(request);
    group.requests.add(request);
    group.bytes += bytes;
    heldBytes += bytes;
    if (heldBytes > sortAtBytes) {
      pass(second - DISORDER_SECONDS, BATCH_BYTES, next);
      sortAtBytes = Math.min(mostBytes, heldBytes + Math.max(heldBytes / 16, 2 * BATCH_BYTES));
    }
  }

  void finish(Consumer<List<Line.Request>> next) {
    pass(Long.MAX_VALUE, 0, next);
  }

  /// Passes on those before a second, and more if room is short.
  private void pass(long before, long keptBytes, Consumer<List<Line.Request>> next) {
    held.sort(Comparator.comparingLong(group -> group.second));
    open = new Group[OPEN_SECONDS];
    List<Line.Request> batch = new ArrayList<>();
    int count = 0;
    for (long bytesBeforeBatch = heldBytes; heldBytes > keptBytes; count++) {
      Group group = held.get(count);
      if (group.second >= before && heldBytes <= mostBytes - mostBytes / 8) {
        break;
      }
      passed = Math.max(passed, group.second);
      heldBytes -= group.bytes;
      batch.addAll(group.requests);
      if (bytesBeforeBatch - heldBytes > BATCH_BYTES) {
        next.accept(batch);
        batch = new ArrayList<>();
        bytesBeforeBatch = heldBytes;
      }
    }
    if (!batch.isEmpty()) {
      next.accept(batch);
    }
    held.subList(0, count).clear();
  }

  /// The requests that came after a later one had been passed on.
  long late() {
    return late;
  }

  /// Those of them that were over a minute too late.
  long farLate() {
    return farLate;
  }

  private static long bytesOf(Line.Request request) {
    return 120
        + bytesOf(request.path())
        + bytesOf(request.rawQuery())
        + bytesOf(request.user())
        + bytesOf(request.referrer())
        + bytesOf(request.agent())
        + bytesOf(request.forwardedFor());
  }

  private static long bytesOf(@Nullable String text) {
    return text == null ? 0 : 48 + text.length();
  }
}
