package dev.sluice.internal.store;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** A lock to inherit, so that it shares a cache line with what it guards. Not reentrant. */
@SuppressWarnings("serial") // Never serialized.
class Mutex extends AbstractQueuedSynchronizer {
  // A holder leaves within a few hundred nanoseconds, far sooner than a parked thread wakes.
  private static final int SPINS = 64;

  final void lock() {
    if (!compareAndSetState(0, 1)) {
      lockContended();
    }
  }

  private void lockContended() {
    for (int i = 0; i < SPINS; i++) {
      Thread.onSpinWait();
      if (tryAcquire(1)) {
        return;
      }
    }
    acquire(1);
  }

  final void unlock() {
    release(1);
  }

  @Override
  protected final boolean tryAcquire(int unused) {
    return getState() == 0 && compareAndSetState(0, 1);
  }

  @Override
  protected final boolean tryRelease(int unused) {
    setState(0);
    return true;
  }
}
