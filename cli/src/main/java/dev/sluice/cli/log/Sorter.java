package dev.sluice.cli.log;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Holds requests back until no earlier one can come, and passes them on in batches. Those of one
/// second keep their order.
final class Sorter {
  static final int BATCH = 1_000;

  private static final int DISORDER_SECONDS = 60;
  // A log this short is sorted whatever its order.
  private static final long SHORT_LOG_BYTES = 4 << 20;
  // In a longer one, holding this much rides out a wrong date, and still fits the CPU's cache.
  private static final long KEPT_BYTES = 128 << 10;

  /// Requests of one second, in the order they came.
  private static final class Group {
    final long second;
    final List<Line.Request> requests = new ArrayList<>(4);
    long bytes;

    Group(long second) {
      this.second = second;
    }
  }

  private final List<Group> held = new ArrayList<>();
  private final Queue<List<Line.Request>> ready = new ArrayDeque<>();
  private final long mostBytes;
  private boolean sorted = true;
  private long heldBytes;
  private long passAtBytes;
  private int batchesOfLastPass;
  private long passed = -1;
  private long late;
  private long farLate;

  Sorter(long mostBytes) {
    this.mostBytes = mostBytes;
    this.passAtBytes = Math.min(mostBytes, SHORT_LOG_BYTES);
  }

  /// Takes the request that has the earliest time among the next ones of all logs.
  void add(Line.Request request) {
    long second = request.second();
    if (second < passed) {
      late++;
      farLate += second < passed - DISORDER_SECONDS ? 1 : 0;
    }
    long bytes = bytesOf(request);
    Group group = groupOf(second);
    group.requests.add(request);
    group.bytes += bytes;
    heldBytes += bytes;
    if (heldBytes > passAtBytes) {
      pass(second - DISORDER_SECONDS, KEPT_BYTES);
      passAtBytes = Math.min(mostBytes, heldBytes + Math.max(heldBytes / 16, KEPT_BYTES));
    }
  }

  /// Looks back over the usual disorder, so that only a wilder one leaves anything to sort.
  private Group groupOf(long second) {
    int place = held.size();
    int farthest = place - 2 * DISORDER_SECONDS;
    for (; place > 0; place--) {
      Group before = held.get(place - 1);
      if (before.second == second) {
        return before;
      } else if (before.second < second || place == farthest) {
        sorted &= before.second < second;
        break;
      }
    }
    Group group = new Group(second);
    held.add(place, group);
    return group;
  }

  void finish() {
    pass(Long.MAX_VALUE, 0);
  }

  /// Passes on those before a second, and more if room is short.
  private void pass(long before, long keptBytes) {
    if (!sorted) {
      held.sort(Comparator.comparingLong(group -> group.second));
      sorted = true;
    }
    List<Line.Request> batch = new ArrayList<>(BATCH);
    int waiting = ready.size();
    int count = 0;
    for (; heldBytes > keptBytes; count++) {
      Group group = held.get(count);
      if (group.second >= before && heldBytes <= mostBytes - mostBytes / 8) {
        break;
      }
      passed = Math.max(passed, group.second);
      heldBytes -= group.bytes;
      // For so few, addAll costs more.
      for (int i = 0; i < group.requests.size(); i++) {
        if (batch.size() == BATCH) {
          ready.add(batch);
          batch = new ArrayList<>(BATCH);
        }
        batch.add(group.requests.get(i));
      }
    }
    if (!batch.isEmpty()) {
      ready.add(batch);
      batchesOfLastPass = ready.size() - waiting;
    }
    held.subList(0, count).clear();
  }

  boolean hasBatch() {
    return !ready.isEmpty();
  }

  /// Whether batches wait that were passed on before the last ones.
  boolean hasBacklog() {
    return ready.size() > batchesOfLastPass;
  }

  /// The earliest batch that has been passed on, or an empty one.
  List<Line.Request> takeBatch() {
    return hasBatch() ? ready.remove() : List.of();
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
