package dev.sluice.internal.http;

import dev.sluice.internal.store.Pause;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the requests that leaky buckets hold, since each holds a thread. */
public final class WaitingRoom {
  private final AtomicInteger taken = new AtomicInteger();

  /** Takes a place, if fewer than so many are taken. */
  boolean enter(int places) {
    return taken.getAndUpdate(count -> count < places ? count + 1 : count) < places;
  }

  void leave() {
    taken.decrementAndGet();
  }

  /** Waits out a turn. An interrupt does not cut it short, or the request would jump the queue. */
  static void await(long nanos) {
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
      try {
        Pause.sleep(left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
