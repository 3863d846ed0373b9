package dev.sluice.internal.store;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Nanoseconds since the epoch, at the price of {@code System.nanoTime}. It checks itself against
 * the wall clock once a second, so that calendar quotas stay right after a suspend or a step.
 */
final class SystemClock implements LongSupplier {
  private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  // Smaller differences are the noise of reading two clocks.
  private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private volatile long checkedAt = System.nanoTime();
  private volatile long offset = wallNanos() - System.nanoTime();

  @Override
  public long getAsLong() {
    long ticks = System.nanoTime();
    if (ticks - checkedAt > CHECK_NANOS) {
      check(ticks);
    }
    return ticks + offset;
  }

  private void check(long ticks) {
    long measured = wallNanos() - ticks;
    boolean undisturbed = System.nanoTime() - ticks < STEP_NANOS;
    if (undisturbed && Math.abs(measured - offset) > STEP_NANOS) {
      offset = measured;
    }
    checkedAt = ticks;
  }

  private static long wallNanos() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }
}
