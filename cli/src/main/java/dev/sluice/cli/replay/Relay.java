package dev.sluice.cli.replay;

import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Takes batches through three stages, each of which sees them one at a time and in order. A thread
/// stays with its batch and not with a stage, so that the batch stays in one core's cache.
final class Relay<A, B> {
  private static final int STAGES = 3;

  private final Semaphore reading = new Semaphore(1);
  private final Semaphore deciding = new Semaphore(1);
  private final Semaphore writing = new Semaphore(1);

  // Reporting an end allocates nothing, because the heap may be full.
  private final Semaphore ended = new Semaphore(0);
  private volatile @Nullable Throwable failure;

  private final Supplier<List<A>> read;
  private final Function<List<A>, List<B>> decide;
  private final Consumer<List<B>> write;

  /// `read` gives empty batches at the end.
  Relay(Supplier<List<A>> read, Function<List<A>, List<B>> decide, Consumer<List<B>> write) {
    this.read = read;
    this.decide = decide;
    this.write = write;
  }

  /// Runs to the end, or throws what a stage throws.
  void run() throws InterruptedException {
    Thread[] threads = new Thread[Math.min(STAGES, Runtime.getRuntime().availableProcessors())];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = Thread.ofPlatform().name("sluice-replay").daemon().start(this::work);
    }
    try {
      for (Thread _ : threads) {
        ended.acquire();
        if (failure instanceof Error e) {
          throw e;
        } else if (failure instanceof RuntimeException e) {
          throw e;
        }
      }
    } finally {
      for (Thread thread : threads) {
        thread.interrupt();
      }
    }
  }

  private void work() {
    try {
      while (carryBatch()) {}
    } catch (InterruptedException _) {
      // The caller has stopped.
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    ended.release();
  }

  /// A stage that fails is never released, so no later batch enters it.
  private boolean carryBatch() throws InterruptedException {
    reading.acquire();
    List<A> batch = read.get();
    deciding.acquire();
    reading.release();
    List<B> decided = decide.apply(batch);
    writing.acquire();
    deciding.release();
    write.accept(decided);
    writing.release();
    return !batch.isEmpty();
  }
}
