package dev.sluice.examples.harness;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What a test shares with the application that it deploys. This class is never copied into a WAR,
 * so both see the same one. Tests run one at a time.
 */
public final class Probe {
  /** The clock at t=0: 10:59 UTC on 31 January 2030. */
  public static final Instant START = Instant.parse("2030-01-31T10:59:00Z");

  private static final AtomicLong NANOS = new AtomicLong();

  public static final LongSupplier CLOCK = NANOS::get;

  /** How many requests reached a handler. */
  public static final AtomicInteger HANDLED = new AtomicInteger();

  /** How many requests have come all the way back out of the application's filters. */
  public static final AtomicInteger FINISHED = new AtomicInteger();

  /** The class loaders of the applications that were started. */
  public static final List<java.lang.ref.WeakReference<ClassLoader>> LOADERS =
      new CopyOnWriteArrayList<>();

  /** A charge that a request has left for the test to make, after its response. */
  public static final AtomicReference<Supplier<String>> LATE_CHARGE = new AtomicReference<>();

  /** How many requests have come to {@link #hold}. */
  public static final AtomicInteger HELD = new AtomicInteger();

  private static volatile boolean released;

  private Probe() {}

  /** Keeps a request in its handler until the test releases it. */
  public static void hold() {
    HELD.incrementAndGet();
    await("the test releases the request", () -> released);
  }

  /** Lets the requests that are held go on, and holds no more. */
  public static void release() {
    released = true;
  }

  public static void reset() {
    at(0);
    HANDLED.set(0);
    FINISHED.set(0);
    HELD.set(0);
    LATE_CHARGE.set(null);
    LOADERS.clear();
    released = false;
  }

  /** Sets the clock to so many seconds from the start. */
  public static void at(double seconds) {
    at(START.plusMillis(Math.round(seconds * 1000)));
  }

  public static void at(Instant time) {
    NANOS.set(ChronoUnit.NANOS.between(Instant.EPOCH, time));
  }

  /** Waits for what another thread does once a response has gone, or after a poll. */
  public static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("gave up waiting until " + what);
      }
      LockSupport.parkNanos(2_000_000);
    }
  }
}
