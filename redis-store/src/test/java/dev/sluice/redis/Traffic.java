package dev.sluice.redis;

import dev.sluice.RateLimiter;
import dev.sluice.redis.testing.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Threads that keep calling a limiter. Closing fails if any call threw or never came back. */
final class Traffic implements AutoCloseable {
  private static final int THREADS = 8;

  private final List<CompletableFuture<Void>> callers = new ArrayList<>();
  private final AtomicLong calls = new AtomicLong();
  private volatile boolean stopped;

  Traffic(RateLimiter limiter) {
    for (int i = 0; i < THREADS; i++) {
      callers.add(
          CompletableFuture.runAsync(() -> call(limiter), work -> new Thread(work).start()));
    }
    awaitCalls(100);
  }

  private void call(RateLimiter limiter) {
    while (!stopped) {
      limiter.tryAcquire("load" + calls.incrementAndGet());
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }

  void awaitCalls(int more) {
    long target = calls.get() + more;
    Await.until(more + " more calls are answered", () -> calls.get() >= target);
  }

  @Override
  public void close() {
    stopped = true;
    callers.forEach(caller -> caller.orTimeout(30, TimeUnit.SECONDS).join());
  }
}
