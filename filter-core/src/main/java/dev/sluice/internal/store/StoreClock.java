package dev.sluice.internal.store;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// The memory store's two times, in nanoseconds. [#getAsLong] is elapsed time: it starts at the
/// wall clock's reading and never goes back. [#wall] follows the wall clock through its steps.
abstract class StoreClock implements LongSupplier {
  /// How far the wall clock has been moved.
  volatile long skew;

  /// The wall clock's reading at an elapsed time that was just read.
  final long wall(long now) {
    return now + skew;
  }

  /// Goes on from an earlier process's clock, as if the wall clock had told the time since.
  final void resume(long then, long wallThen) {
    long now = getAsLong();
    long wall = wall(now);
    long resumed = then + Math.max(0, wall - wallThen);
    skew = wall - resumed;
    move(resumed - now);
  }

  /// Moves the elapsed time, before another thread has the clock.
  abstract void move(long nanos);

  /// A store's clock: the user's own if there is one, else the system's.
  static StoreClock of(@Nullable LongSupplier given) {
    return given != null
        ? new Given(given)
        : new Paired(
            System::nanoTime, () -> ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()));
  }

  /// One thread's clock, which never goes back and so needs no watching.
  static StoreClock steady(LongSupplier given) {
    return new StoreClock() {
      @Override
      public long getAsLong() {
        return given.getAsLong();
      }

      @Override
      void move(long nanos) {
        throw new UnsupportedOperationException("a rehearsal resumes nothing");
      }
    };
  }

  /// Counts ticks, and looks at the wall clock once a second.
  static final class Paired extends StoreClock {
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    // Smaller differences are the noise of reading two clocks.
    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final LongSupplier ticks;
    private final LongSupplier wall;
    private long origin;
    private volatile long checkedAt;

    Paired(LongSupplier ticks, LongSupplier wall) {
      this.ticks = ticks;
      this.wall = wall;
      this.checkedAt = wall.getAsLong();
      this.origin = wall.getAsLong() - ticks.getAsLong();
    }

    @Override
    public long getAsLong() {
      long now = origin + ticks.getAsLong();
      if (now - checkedAt > CHECK_NANOS) {
        check(now);
      }
      return now;
    }

    @Override
    void move(long nanos) {
      origin += nanos;
      checkedAt = origin + ticks.getAsLong();
    }

    private void check(long now) {
      long measured = wall.getAsLong() - now;
      boolean undisturbed = origin + ticks.getAsLong() - now < STEP_NANOS;
      if (undisturbed && Math.abs(measured - skew) > STEP_NANOS) {
        skew = measured;
      }
      checkedAt = now;
    }
  }

  /// With only a wall clock to go by, a step forward is time that passed, and a step back is none.
  private static final class Given extends StoreClock {
    private final LongSupplier wall;
    private long latest;

    Given(LongSupplier wall) {
      this.wall = wall;
    }

    @Override
    synchronized void move(long nanos) {
      latest += nanos;
    }

    // Under a lock, or two threads' readings could cross and look like a step.
    @Override
    public synchronized long getAsLong() {
      long reading = wall.getAsLong();
      if (reading < 0) {
        throw new IllegalStateException(
            "the clock must give nanoseconds since the epoch: " + reading);
      }
      if (reading - skew < latest) {
        skew = reading - latest;
      }
      latest = reading - skew;
      return latest;
    }
  }
}
