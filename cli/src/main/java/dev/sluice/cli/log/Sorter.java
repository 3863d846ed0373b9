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

  private final List<Line.Request> held = new ArrayList<>();
  private final Consumer<List<Line.Request>> next;
  private final long mostBytes;
  private long heldBytes;
  private long sortAtBytes;
  private long passed = -1;
  private long late;
  private long farLate;

  Sorter(long mostBytes, Consumer<List<Line.Request>> next) {
    this.mostBytes = mostBytes;
    this.next = next;
    this.sortAtBytes = Math.min(mostBytes, SHORT_LOG_BYTES);
  }

  /// Takes the request that has the earliest time among the next ones of all logs.
  void add(Line.Request request) {
    long second = request.second();
    if (second < passed) {
      late++;
      farLate += second < passed - DISORDER_SECONDS ? 1 : 0;
    }
    held.add(request);
    heldBytes += bytesOf(request);
    if (heldBytes > sortAtBytes) {
      pass(second - DISORDER_SECONDS, BATCH_BYTES);
      sortAtBytes = Math.min(mostBytes, heldBytes + Math.max(heldBytes / 4, 2 * BATCH_BYTES));
    }
  }

  void finish() {
    pass(Long.MAX_VALUE, 0);
  }

  /// Passes on those before a second, and more if room is short. Sorting is quick, because they are
  /// nearly in order.
  private void pass(long before, long keptBytes) {
    held.sort(Comparator.comparingLong(Line.Request::second));
    int from = 0;
    int to = 0;
    for (long bytesAtFrom = heldBytes; heldBytes > keptBytes; ) {
      Line.Request request = held.get(to);
      if (request.second() >= before && heldBytes <= mostBytes - mostBytes / 8) {
        break;
      }
      passed = Math.max(passed, request.second());
      heldBytes -= bytesOf(request);
      to++;
      if (bytesAtFrom - heldBytes > BATCH_BYTES) {
        next.accept(new ArrayList<>(held.subList(from, to)));
        from = to;
        bytesAtFrom = heldBytes;
      }
    }
    if (from < to) {
      next.accept(new ArrayList<>(held.subList(from, to)));
    }
    held.subList(0, to).clear();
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
