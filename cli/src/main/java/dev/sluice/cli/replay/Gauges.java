package dev.sluice.cli.replay;

import dev.sluice.spi.Gauge;
import dev.sluice.spi.Limit;
import java.util.ArrayList;
import java.util.List;

/// All the gauges of a replay. One rule's busy hour may be another's quiet one, so they give their
/// memory back whenever they have grown together.
final class Gauges {
  private static final long LEAST_BYTES = 1 << 20;

  private final List<Gauge> all = new ArrayList<>();
  private final long bytesOfEach;
  private long sweepAtBytes = LEAST_BYTES;

  Gauges(long heapBytes) {
    this.bytesOfEach = Math.max(LEAST_BYTES, heapBytes / 4);
  }

  Gauge add(Limit limit) {
    all.add(Gauge.of(limit, bytesOfEach));
    return all.getLast();
  }

  void sweepIfGrown(long now) {
    if (bytes() > sweepAtBytes) {
      all.forEach(gauge -> gauge.sweep(now));
      sweepAtBytes = bytes() * 9 / 8 + LEAST_BYTES;
    }
  }

  long bytes() {
    return all.stream().mapToLong(Gauge::bytes).sum();
  }
}
