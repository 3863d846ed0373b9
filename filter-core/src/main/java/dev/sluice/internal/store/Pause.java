package dev.sluice.internal.store;

import java.util.concurrent.locks.LockSupport;

/** Waits out a turn. {@code Thread.sleep} rounds to milliseconds, which would bunch fast turns. */
public final class Pause {
  private Pause() {}

  public static void sleep(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
      LockSupport.parkNanos(left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }
}
