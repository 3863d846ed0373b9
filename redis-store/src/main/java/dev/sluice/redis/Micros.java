package dev.sluice.redis;

import java.util.concurrent.TimeUnit;

/** The script counts microseconds in doubles, which cannot hold the core's nanoseconds exactly. */
final class Micros {
  private Micros() {}

  static long down(long nanos) {
    return nanos / 1_000;
  }

  static long up(long nanos) {
    return -Math.floorDiv(-nanos, 1_000);
  }

  static long toNanos(double micros) {
    return TimeUnit.MICROSECONDS.toNanos((long) micros);
  }
}
