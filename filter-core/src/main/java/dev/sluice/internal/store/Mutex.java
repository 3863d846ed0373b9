package dev.sluice.internal.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/// A lock to inherit, so that it shares a cache line with what it guards. Not reentrant.
///
/// Unlocking is one plain write, and wakes nobody. So those who find the lock taken for long stand
/// in a line, and only the first of them keeps looking.
class Mutex {
  // A holder leaves within a few hundred nanoseconds, far sooner than a parked thread wakes.
  private static final int SPINS = 64;
  private static final long PAUSE_NANOS = 10_000;
  private static final VarHandle HELD = heldField();

  private final ReentrantLock line = new ReentrantLock();
  private volatile boolean held;
  private long latest;

  private static VarHandle heldField() {
    try {
      return MethodHandles.lookup().findVarHandle(Mutex.class, "held", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Mutex has lost its field", e);
    }
  }

  final void lock() {
    if (!HELD.compareAndSet(this, false, true) && !spin()) {
      waitInLine();
    }
  }

  /// Turns a reading of the clock into the holder's time. The clock is slow and so is read before
  /// the lock is taken, but time must not go back from one holder to the next.
  final long notBefore(long reading) {
    latest = Math.max(latest, reading);
    return latest;
  }

  final void unlock() {
    HELD.setRelease(this, false);
  }

  private boolean spin() {
    for (int i = 0; i < SPINS; i++) {
      Thread.onSpinWait();
      if (!held && HELD.compareAndSet(this, false, true)) {
        return true;
      }
    }
    return false;
  }

  private void waitInLine() {
    boolean interrupted = false;
    line.lock();
    try {
      while (!spin()) {
        // An interrupted thread would not pause.
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(this, PAUSE_NANOS);
      }
    } finally {
      line.unlock();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
