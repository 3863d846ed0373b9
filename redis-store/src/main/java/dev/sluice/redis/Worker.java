package dev.sluice.redis;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/// A thread that repeats a chore until it is closed, so that no request has to wait for it.
final class Worker implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private interface Wait {
    void run() throws InterruptedException;
  }

  private final CountDownLatch firstRound = new CountDownLatch(1);
  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closed;

  /// The chore returns the nanoseconds until it is next due.
  Worker(String name, LongSupplier chore) {
    thread = newThread(name, () -> repeat(chore));
  }

  private static Thread newThread(String name, Runnable work) {
    Thread thread = new Thread(null, work, "sluice-redis-" + name, 0, false);
    thread.setDaemon(true);
    // Lettuce looks its own classes up through this, and its threads inherit it.
    thread.setContextClassLoader(Worker.class.getClassLoader());
    return thread;
  }

  /// Does work on a thread that then ends. Netty leaves thread-local values on any thread that it
  /// meets, and on a container's thread they would keep an undeployed application in memory.
  static <T> T aside(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
            work,
            task -> {
              Thread thread = newThread("set-up", task);
              thread.start();
              join(thread);
            })
        .join();
  }

  /// Does work that an interrupt must not cut short. If one ends the wait, the result is discarded.
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody is left to hear of a failure.
  static <T> T orDiscard(Supplier<T> work, Consumer<T> discard) {
    var result = CompletableFuture.supplyAsync(work, task -> newThread("set-up", task).start());
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw Failure.of(e);
    } catch (InterruptedException e) {
      result.thenAccept(discard);
      Thread.currentThread().interrupt();
      throw Failure.of(e);
    }
  }

  void start() {
    thread.start();
  }

  private void repeat(LongSupplier chore) {
    try {
      while (!closed) {
        wakeUps.drainPermits();
        long pauseNanos = chore.getAsLong();
        firstRound.countDown();
        wakeUps.tryAcquire(pauseNanos, TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException _) {
      // Only closing interrupts it.
    } finally {
      firstRound.countDown();
    }
  }

  /// Brings the next round forward.
  void wake() {
    wakeUps.release();
  }

  /// Waits a short while for the first round, whether that works or fails.
  void awaitFirstRound() {
    await(firstRound, LONGEST_WAIT);
  }

  static void await(CountDownLatch latch, Duration longest) {
    keepingInterrupt(() -> latch.await(longest.toNanos(), TimeUnit.NANOSECONDS));
  }

  static void join(Thread thread) {
    keepingInterrupt(() -> thread.join(LONGEST_WAIT.toMillis()));
  }

  /// An interrupt from before the wait does not cut it short.
  private static void keepingInterrupt(Wait wait) {
    boolean interrupted = Thread.interrupted();
    try {
      wait.run();
    } catch (InterruptedException _) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    wake();
    join(thread);
  }
}
