package dev.sluice.cli.replay;

import java.time.Instant;
import java.util.Arrays;
import java.util.stream.LongStream;

/// Counts requests in steps of time, and widens the steps as the log grows.
final class Timeline {
  private static final int MOST_STEPS = 180;

  // Each divides the next, so that steps merge exactly.
  private static final long[] WIDTHS = {
    1, 5, 10, 30, 60, 300, 600, 1_800, 3_600, 10_800, 21_600, 43_200, 86_400, 604_800
  };

  private long[] requests = new long[MOST_STEPS];
  private long[] refused = new long[MOST_STEPS];
  private long width = 1;
  private long start = -1;
  private int last;

  /// Counts a request that is no earlier than the one before.
  void add(long second, boolean wasRefused) {
    start = start < 0 ? second : start;
    while (second - start >= width * MOST_STEPS) {
      widen();
    }
    last = (int) ((second - start) / width);
    requests[last]++;
    refused[last] += wasRefused ? 1 : 0;
  }

  private void widen() {
    long wider = LongStream.of(WIDTHS).filter(it -> it > width).findFirst().orElse(width * 2);
    requests = merged(requests, wider);
    refused = merged(refused, wider);
    start -= start % wider;
    width = wider;
  }

  private long[] merged(long[] counts, long wider) {
    long[] merged = new long[MOST_STEPS];
    for (int i = 0; i < MOST_STEPS; i++) {
      merged[(int) ((start % wider + i * width) / wider)] += counts[i];
    }
    return merged;
  }

  Report.Traffic report() {
    return new Report.Traffic(
        Instant.ofEpochSecond(start),
        width,
        Arrays.stream(requests, 0, last + 1).boxed().toList(),
        Arrays.stream(refused, 0, last + 1).boxed().toList());
  }
}
