package dev.sluice.redis;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** A thread that repeats a chore until it is closed, so that no request has to wait for it. */
final class Worker implements AutoCloseable {
  private static final long FIRST_ROUND_SECONDS = 3;
  private static final long STOP_MILLIS = 10_000;

  private final CountDownLatch firstRound = new CountDownLatch(1);
  private final Thread thread;
  private volatile boolean closed;

  /** The chore returns the nanoseconds until it is next due. */
  Worker(String name, LongSupplier chore) {
    thread = new Thread(null, () -> repeat(chore), "sluice-redis-" + name, 0, false);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  private void repeat(LongSupplier chore) {
    while (!closed) {
      long pauseNanos = chore.getAsLong();
      firstRound.countDown();
      if (!closed) {
        LockSupport.parkNanos(this, pauseNanos);
      }
    }
    firstRound.countDown();
  }

  /** Brings the next round forward. */
  void wake() {
    LockSupport.unpark(thread);
  }

  /** Waits a short while for the first round, whether that works or fails. */
  void awaitFirstRound() {
    try {
      firstRound.await(FIRST_ROUND_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
