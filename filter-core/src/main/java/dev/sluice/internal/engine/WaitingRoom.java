package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Key;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The requests that leaky buckets hold, each on its thread. The places are shared fairly: when
/// they are full, the client that holds most gives up its last to one that holds fewer.
final class WaitingRoom {
  /// Why a wait ended.
  enum End {
    TURN,
    NO_PLACE,
    STOPPING
  }

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final class Waiter {
    final Thread thread = Thread.currentThread();
    volatile @Nullable End cutShort;

    void cutShort(End end) {
      cutShort = end;
      LockSupport.unpark(thread);
    }
  }

  private final BooleanSupplier serving;
  private final Map<Key, LinkedHashSet<Waiter>> byClient = new HashMap<>();
  private final TreeMap<Integer, Set<Key>> clientsByPlaces = new TreeMap<>();
  private volatile int taken;
  private volatile boolean closed;

  WaitingRoom(BooleanSupplier serving) {
    this.serving = serving;
  }

  boolean hasPlaceFor(Supplier<Key> client, int places) {
    return taken < places || holdsFewerThanItsShare(client.get());
  }

  private synchronized boolean holdsFewerThanItsShare(Key client) {
    Set<Waiter> own = byClient.get(client);
    return clientsByPlaces.isEmpty()
        || (own == null ? 0 : own.size()) + 1 < clientsByPlaces.lastKey();
  }

  /// Waits out a turn. An interrupt does not cut it short, or the request would jump the queue.
  End await(Key client, long nanos, int places) {
    long start = System.nanoTime();
    boolean wasServing = serving.getAsBoolean();
    boolean interrupted = false;
    Waiter waiter = new Waiter();
    enter(client, waiter, places);
    try {
      while (true) {
        End cutShort = waiter.cutShort;
        long left = nanos - (System.nanoTime() - start);
        if (closed || (wasServing && !serving.getAsBoolean())) {
          return End.STOPPING;
        } else if (cutShort != null || left <= 0) {
          return requireNonNullElse(cutShort, End.TURN);
        }
        LockSupport.parkNanos(this, Math.min(left, POLL_NANOS));
        interrupted |= Thread.interrupted();
      }
    } finally {
      change(client, waiters -> waiters.remove(waiter));
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void enter(Key client, Waiter waiter, int places) {
    if (!hasPlaceFor(() -> client, places)) {
      waiter.cutShort = End.NO_PLACE;
      return;
    }
    if (taken >= places) {
      Key greediest = clientsByPlaces.lastEntry().getValue().iterator().next();
      change(greediest, waiters -> waiters.removeLast().cutShort(End.NO_PLACE));
    }
    change(client, waiters -> waiters.add(waiter));
  }

  /// Changes one client's waiters, and keeps the counts in step.
  private synchronized void change(Key client, Consumer<SequencedSet<Waiter>> change) {
    LinkedHashSet<Waiter> waiters = byClient.computeIfAbsent(client, _ -> new LinkedHashSet<>());
    int before = waiters.size();
    change.accept(waiters);
    taken += waiters.size() - before;
    clientsByPlaces.computeIfPresent(
        before, (_, clients) -> clients.remove(client) && clients.isEmpty() ? null : clients);
    if (waiters.isEmpty()) {
      byClient.remove(client);
    } else {
      clientsByPlaces.computeIfAbsent(waiters.size(), _ -> new LinkedHashSet<>()).add(client);
    }
  }

  /// Sends away all who wait, and all who come later.
  synchronized void close() {
    closed = true;
    byClient.values().forEach(waiters -> waiters.forEach(it -> it.cutShort(End.STOPPING)));
  }
}
