package dev.sluice.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Threads that each call with a random key, wait for the answer, pause, and call again.
record Callers(int threads, Duration pause, int keys) {
  /// Bounds the memory of a load that makes millions of calls a second.
  private static final int MOST_TIMED = 50_000;

  /// What finished within the measured time, and the median time that a call took.
  record Result(long calls, double perSecond, double medianMicros) {}

  private record Share(long calls, LongStream nanos) {}

  /// Measures for `length`, after a fifth as long in which the threads get going.
  Result run(IntConsumer call, Duration length) {
    long from = System.nanoTime() + length.toNanos() / 5;
    long until = from + length.toNanos();
    List<CompletableFuture<Share>> running =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> keepCalling(call, from, until), work -> new Thread(work).start()))
            .limit(threads)
            .toList();
    List<Share> shares = running.stream().map(CompletableFuture::join).toList();
    long calls = shares.stream().mapToLong(Share::calls).sum();
    long[] nanos = shares.stream().flatMapToLong(Share::nanos).toArray();
    Arrays.sort(nanos);
    double median = nanos.length == 0 ? Double.NaN : nanos[nanos.length / 2] / 1e3;
    return new Result(calls, calls * 1e9 / length.toNanos(), median);
  }

  private Share keepCalling(IntConsumer call, long from, long until) {
    LongStream.Builder nanos = LongStream.builder();
    long calls = 0;
    for (long start = System.nanoTime(); start < until; start = System.nanoTime()) {
      call.accept(ThreadLocalRandom.current().nextInt(keys));
      long end = System.nanoTime();
      if (end >= from && end < until && calls++ < MOST_TIMED) {
        nanos.add(end - start);
      }
      if (!pause.isZero()) {
        LockSupport.parkNanos(pause.toNanos());
      }
    }
    return new Share(calls, nanos.build());
  }
}
