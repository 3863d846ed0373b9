package dev.sluice;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SequencedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/// The callers who wait for a limiter's allowance, in one line for each key.
///
/// Only the first in a line is charged, so small costs cannot starve a large one, and nothing is
/// taken for a caller who gives up. A newcomer asks the store when the whole line could be served.
final class Waiters {
  /// Elapsed time, which tests replace.
  interface Timer {
    default long now() {
      return System.nanoTime();
    }

    void runAfter(long nanos, Runnable task);
  }

  /// A task may wait for Redis, or run a caller's own code, so each gets a virtual thread.
  static final Timer SYSTEM_TIMER =
      (nanos, task) ->
          CompletableFuture.delayedExecutor(nanos, TimeUnit.NANOSECONDS, Thread::startVirtualThread)
              .execute(task);

  // Longer than any wait, and short enough to add to a time.
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 2;

  private record Waiter(
      long number, long cost, long deadline, CompletableFuture<Decision> result) {}

  private final Policy policy;
  private final Store store;
  private final Timer timer;
  private final long origin;
  private final long largestCost;
  private final Map<Key, Line> lines = new ConcurrentHashMap<>();

  Waiters(Policy policy, Store store, Timer timer) {
    this.policy = policy;
    this.store = store;
    this.timer = timer;
    this.origin = timer.now();
    this.largestCost = policy.limits().stream().mapToLong(Limit::capacity).min().orElseThrow();
  }

  CompletableFuture<Decision> acquire(Key key, long cost, Duration timeout) {
    long nanos = Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, LONGEST_NANOS);
    long deadline = now() + nanos;
    CompletableFuture<Decision> result = new CompletableFuture<>();
    if (cost > largestCost || !lines.containsKey(key)) {
      Charge charge = charge(key, cost, nanos);
      if (charge.allowed() || isTooLate(charge, cost, deadline)) {
        deliver(result, charge);
        return result;
      }
    }
    List<Runnable> after = new ArrayList<>();
    boolean joined = false;
    while (!joined) {
      joined = lines.computeIfAbsent(key, Line::new).join(cost, deadline, result, after);
    }
    after.forEach(Runnable::run);
    return result;
  }

  private long now() {
    return timer.now() - origin;
  }

  private Charge charge(Key key, long cost, long patienceNanos) {
    Charge charge = new Charge(policy, key, cost);
    charge.limitDelay(patienceNanos);
    store.charge(charge);
    return charge;
  }

  /// Whether a refused caller could not have both the units and its turn by the deadline.
  private boolean isTooLate(Charge refused, long cost, long deadline) {
    long left = deadline - now();
    long turn = 0;
    Limit limit = refused.decidingLimit();
    if (limit != null && limit.undelayed() > 0 && refused.delayNanos() == 0) {
      // A full leaky bucket takes a caller in at its far end.
      long ahead = Math.max(0, limit.capacity() - cost - (limit.undelayed() - 1));
      turn = (long) ((double) ahead * limit.periodNanos() / limit.count());
    }
    return refused.retryAfter().toNanos() > left - turn || refused.delayNanos() > left;
  }

  private void deliver(CompletableFuture<Decision> result, Charge charge) {
    Runnable complete =
        () -> {
          if (!result.complete(charge)) {
            charge.refund();
          }
        };
    if (charge.delay().isZero()) {
      complete.run();
    } else {
      timer.runAfter(charge.delayNanos(), complete);
    }
  }

  /// One key's callers. What would run their code goes into `after`, to be run without the lock.
  private final class Line {
    private final Key key;
    private final SequencedSet<Waiter> byArrival = new LinkedHashSet<>();
    private final NavigableSet<Waiter> byDeadline =
        new TreeSet<>(Comparator.comparingLong(Waiter::deadline).thenComparingLong(Waiter::number));
    private long arrivals;
    private long units;
    private long wakeAt;
    private boolean ended;

    Line(Key key) {
      this.key = key;
    }

    /// Returns false if this line has just ended, so that a new one is needed.
    @SuppressWarnings("FutureReturnValueIgnored") // Leaving reports its failures to the waiters.
    synchronized boolean join(
        long cost, long deadline, CompletableFuture<Decision> result, List<Runnable> after) {
      if (ended) {
        return false;
      }
      boolean due = byArrival.isEmpty();
      if (!due) {
        Charge all = Charge.forLine(policy, key, units + cost);
        store.look(all);
        if (!all.allowed() && isTooLate(all, cost, deadline)) {
          after.add(() -> result.complete(all));
          return true;
        }
        due = all.allowed() || deadline < wakeAt;
      }
      Waiter waiter = new Waiter(arrivals++, cost, deadline, result);
      byArrival.add(waiter);
      byDeadline.add(waiter);
      units += cost;
      result.whenComplete((_, _) -> serveIf(() -> leave(waiter)));
      if (due) {
        serve(after);
      }
      return true;
    }

    /// Takes a caller out of the line, and returns whether it was the first.
    private boolean leave(Waiter waiter) {
      boolean first = !byArrival.isEmpty() && byArrival.getFirst().equals(waiter);
      if (byArrival.remove(waiter)) {
        byDeadline.remove(waiter);
        units -= waiter.cost;
      }
      return first;
    }

    private void serveIf(BooleanSupplier due) {
      List<Runnable> after = new ArrayList<>();
      synchronized (this) {
        if (due.getAsBoolean()) {
          serve(after);
        }
      }
      after.forEach(Runnable::run);
    }

    private void serve(List<Runnable> after) {
      while (!byArrival.isEmpty()) {
        Waiter first = byArrival.getFirst();
        try {
          Charge charge = charge(key, first.cost, Math.max(0, first.deadline - now()));
          if (!charge.allowed() && !isTooLate(charge, first.cost, first.deadline)) {
            sleep(charge, after);
            return;
          }
          after.add(() -> deliver(first.result, charge));
        } catch (RuntimeException e) {
          after.add(() -> first.result.completeExceptionally(e));
        }
        leave(first);
      }
      ended = true;
      lines.remove(key, this);
    }

    /// Waits out the first caller's refusal, which is also the answer of those who cannot.
    private void sleep(Charge refused, List<Runnable> after) {
      long nanos = refused.retryAfter().toNanos();
      long at = now() + nanos;
      wakeAt = at;
      for (Waiter waiter :
          List.copyOf(byDeadline.headSet(new Waiter(-1, 0, at, new CompletableFuture<>())))) {
        if (!waiter.equals(byArrival.getFirst())) {
          leave(waiter);
          after.add(() -> waiter.result.complete(refused));
        }
      }
      timer.runAfter(nanos, () -> serveIf(() -> wakeAt == at));
    }
  }
}
