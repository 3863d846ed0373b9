package dev.sluice.cli.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Holds requests back until no earlier one can come, and passes them on a second at a time. Those
/// of one second keep their order.
final class Sorter {
  static final long DISORDER_SECONDS = 60;

  // A log this short is sorted whatever its order.
  private static final long SHORT_LOG_BYTES = 4 << 20;

  // In a longer one, holding this much rides out a wrong date, and still fits the CPU's cache.
  private static final long ALWAYS_HELD_BYTES = 128 << 10;

  private final TreeMap<Long, List<Line.Request>> held = new TreeMap<>();
  private final Consumer<List<Line.Request>> next;
  private final long mostBytes;
  private long heldBytes;
  private long passed = -1;
  private long late;
  private long farLate;

  Sorter(long mostBytes, Consumer<List<Line.Request>> next) {
    this.mostBytes = mostBytes;
    this.next = next;
  }

  /// Takes the request that has the earliest time among the next ones of all logs.
  void add(Line.Request request) {
    long second = request.second();
    if (second < passed) {
      late++;
      farLate += second < passed - DISORDER_SECONDS ? 1 : 0;
    }
    held.computeIfAbsent(second, _ -> new ArrayList<>()).add(request);
    heldBytes += bytesOf(request);
    long leastBytes = passed < 0 ? SHORT_LOG_BYTES : ALWAYS_HELD_BYTES;
    while (heldBytes > mostBytes
        || (heldBytes > leastBytes && held.firstKey() < second - DISORDER_SECONDS)) {
      passFirst();
    }
  }

  void finish() {
    while (!held.isEmpty()) {
      passFirst();
    }
  }

  private void passFirst() {
    Map.Entry<Long, List<Line.Request>> first = held.pollFirstEntry();
    passed = Math.max(passed, first.getKey());
    first.getValue().forEach(request -> heldBytes -= bytesOf(request));
    next.accept(first.getValue());
  }

  /// The requests that came after a later one had been passed on.
  long late() {
    return late;
  }

  /// Those of them that were over a minute too late.
  long farLate() {
    return farLate;
  }

  static long bytesOf(Line.Request request) {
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
