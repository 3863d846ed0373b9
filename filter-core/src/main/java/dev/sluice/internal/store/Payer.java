package dev.sluice.internal.store;

import dev.sluice.spi.Debt;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Pays a remote store what the [Ledger] says it is owed.
///
/// A request pays for its own key first. The other keys are paid by a thread that lives only while
/// there are debts, at a pace that a store which has just come back can bear from every node.
final class Payer implements AutoCloseable {
  private static final int KEYS_PER_ROUND = 100;
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(250);
  private static final Duration LAST_CHANCE = Duration.ofSeconds(2);

  private final RemoteStore remote;
  private final Ledger ledger;
  private @Nullable Thread thread;
  private volatile boolean closed;

  Payer(RemoteStore remote, MemoryStore local, long maxBytes) {
    this.remote = remote;
    this.ledger = new Ledger(local, maxBytes, this::start);
  }

  Ledger ledger() {
    return ledger;
  }

  /// Brings the remote store up to date on a key. Returns why that failed, or null.
  @Nullable StoreException catchUp(Policy policy, Key key) {
    StoreException failure = prepare(policy, key);
    while (failure == null && ledger.owes(policy, key)) {
      failure = payFirst(policy, key).join();
    }
    return failure;
  }

  private @Nullable StoreException prepare(Policy policy, Key key) {
    // In this order: a store that is back has already found out whether it lost its data.
    StoreException outage = remote.outage(policy, key);
    long lostAt = outage == null ? remote.dataLostAt(policy, key) : 0;
    if (lostAt != 0) {
      ledger.restore(policy, key, lostAt);
    }
    return outage;
  }

  private CompletableFuture<@Nullable StoreException> payFirst(Policy policy, Key key) {
    Debt debt = ledger.next(policy, key);
    if (debt == null) {
      return CompletableFuture.completedFuture(null);
    }
    return remote
        .pay(debt)
        .handle((paidAt, thrown) -> {
          if (thrown == null) {
            ledger.paid(policy, key, debt, paidAt);
            return null;
          }
          Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
          StoreException failure = (StoreException) Objects.requireNonNull(cause);
          if (failure.mayHaveRun()) {
            ledger.mayBePaid(policy, key, debt);
          }
          return failure;
        });
  }

  /// Pays the oldest debt of some keys, and returns whether any was paid.
  private boolean payRound() {
    List<CompletableFuture<@Nullable StoreException>> payments =
        ledger.nextKeys(KEYS_PER_ROUND).stream()
            .filter(debts -> prepare(debts.policy, debts.key) == null)
            .map(debts -> payFirst(debts.policy, debts.key))
            .toList();
    return payments.stream().filter(payment -> payment.join() == null).count() > 0;
  }

  private synchronized void start() {
    if (thread == null && !closed) {
      thread = new Thread(null, this::payAll, "sluice-payer", 0, false);
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void payAll() {
    while (isNeeded()) {
      LockSupport.parkNanos((payRound() ? PAUSE : PAUSE_AFTER_FAILURE).toNanos());
    }
  }

  private synchronized boolean isNeeded() {
    if (closed || ledger.isEmpty()) {
      thread = null;
    }
    return thread != null;
  }

  /// Pays what can be paid in a moment. The rest is lost with this node.
  @Override
  public void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      running = thread;
    }
    long start = System.nanoTime();
    boolean paying = true;
    while (paying && !ledger.isEmpty() && System.nanoTime() - start < LAST_CHANCE.toNanos()) {
      paying = payRound();
    }
    if (running != null) {
      LockSupport.unpark(running);
      try {
        running.join(LAST_CHANCE.toMillis());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
