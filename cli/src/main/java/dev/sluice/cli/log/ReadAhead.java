package dev.sluice.cli.log;

import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs a source of batches on a thread of its own, a little ahead of whoever takes them.
public final class ReadAhead<T> {
  /// Makes batches, none of them empty.
  public interface Source<T> {
    void run(Consumer<List<T>> out) throws InterruptedException;
  }

  // An empty batch ends the stream.
  private final BlockingQueue<List<T>> batches = new ArrayBlockingQueue<>(8);
  private volatile @Nullable Throwable failure;

  private ReadAhead() {}

  /// Gives each batch to an action, on the caller's thread, and throws what the source throws.
  public static <T> void run(String name, Source<T> source, Consumer<List<T>> action)
      throws InterruptedException {
    ReadAhead<T> ahead = new ReadAhead<>();
    Thread thread = Thread.ofPlatform().name(name).daemon().start(() -> ahead.fill(source));
    try {
      for (List<T> next = ahead.batches.take(); !next.isEmpty(); next = ahead.batches.take()) {
        action.accept(next);
      }
    } finally {
      thread.interrupt();
    }
    switch (ahead.failure) {
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }

  private void fill(Source<T> source) {
    try {
      try {
        source.run(this::put);
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      batches.put(List.of());
    } catch (InterruptedException _) {
      // The caller has stopped, and waits for nothing.
    }
  }

  private void put(List<T> batch) {
    try {
      batches.put(batch);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the caller has stopped reading");
    }
  }
}
