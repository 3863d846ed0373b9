package dev.sluice.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One master's share of the keys, and whether it is worth waiting for.
///
/// When Redis falls silent or cannot be reached, the shard is down and calls fail at once. Its
/// worker keeps connecting, and lets calls through again when a probe is answered in time. When
/// Redis merely hangs up, as it does on an idle client, calls wait for the next connection.
@SuppressWarnings("FutureReturnValueIgnored") // Callbacks, whose results say nothing.
final class Shard implements AutoCloseable {
  private static final long RECONNECT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Connector connector;
  private final StoreScript script;
  private final Probe probe;
  private final Health health;
  private final Duration timeout;
  private final Worker worker;

  private volatile @Nullable Batcher batcher;
  private volatile @Nullable Failure down;
  private volatile boolean spansSlots;

  /// Opens when the worker has made its next attempt.
  private volatile CountDownLatch attempt = new CountDownLatch(1);

  // The worker's own.
  private @Nullable Object destination;
  private boolean surveyed;

  Shard(Connector connector, StoreScript script, Probe probe, Health health) {
    this.connector = connector;
    this.script = script;
    this.probe = probe;
    this.health = health;
    this.timeout = connector.timeout();
    this.worker = new Worker("slot-" + probe.slot(), this::tend);
    worker.start();
  }

  void awaitFirstAttempt() {
    worker.awaitFirstRound();
  }

  /// Why the shard is down, or null.
  @Nullable Failure outage() {
    return down;
  }

  long dataLostAt() {
    return probe.dataLostAt();
  }

  /// Whether the server is known to take keys of several slots in one script.
  boolean spansSlots() {
    return spansSlots;
  }

  /// The future completes when Redis answers or falls silent, and never with an exception.
  CompletableFuture<Outcome> submit(Call call) {
    long lostAt = dataLostAt();
    CountDownLatch next = attempt;
    Batcher current = batcher;
    if (down == null && (current == null || current.connection().hasFailed())) {
      Worker.await(next, timeout);
      current = batcher;
    }
    Failure failure = down;
    if (failure == null && dataLostAt() != lostAt) {
      // The caller would take the empty server's word, in place of what it knows.
      failure = new Failure("it has lost its data", false);
    }
    if (failure != null || current == null) {
      return completedFuture(
          new Outcome.NotRun(failure != null ? failure : new Failure(Connection.TIMED_OUT, false)));
    }
    return current.submit(call);
  }

  /// Probes the connection, and replaces it if it fails or leads to the wrong place.
  private long tend() {
    Batcher current = batcher;
    try {
      // Closing interrupts a probe, which says nothing of the connection.
      if ((current == null || !isGood(current.connection()))
          && !Thread.currentThread().isInterrupted()) {
        connect(current);
      }
    } catch (RuntimeException e) {
      Failure failure = Failure.of(e);
      if (current == null || current.connection().hasFailed()) {
        down = failure;
      }
      health.failed(this, failure);
    }
    CountDownLatch made = attempt;
    attempt = new CountDownLatch(1);
    made.countDown();
    return down != null ? RECONNECT_NANOS : PROBE_NANOS;
  }

  private boolean isGood(Connection connection) {
    if (connection.hasFailed()) {
      return false;
    }
    try {
      if (check(connection)) {
        health.recovered(this);
      }
    } catch (Failure failure) {
      connection.fail(failure.reason());
      return false;
    }
    return connector.destination(false).equals(destination);
  }

  private void connect(@Nullable Batcher previous) {
    Object wanted = connector.destination(true);
    Connection fresh = connector.connect(probe.slot());
    boolean writable;
    try {
      surveyed = false;
      writable = check(fresh);
    } catch (RuntimeException e) {
      fresh.close();
      throw e;
    }
    if (previous != null) {
      previous.connection().retire();
    }
    destination = wanted;
    Batcher next = new Batcher(fresh, script, this::spansSlots, this::report);
    batcher = next;
    down = null;
    if (writable) {
      health.recovered(this);
    }
    fresh
        .failure()
        .thenAccept(failure -> {
          if (next.equals(batcher)) {
            failed(failure);
          }
        });
  }

  /// Returns false if Redis is full, which another connection would not mend.
  private boolean check(Connection connection) {
    try {
      if (!surveyed) {
        Duration patience = connector.setUpTimeout();
        String info = probe.info(connection, patience);
        health.evicts(Probe.evictionPolicy(info));
        probe.mark(connection, true, patience);
        spansSlots = !connector.isCluster() && probe.spansSlots(connection, info, patience);
        script.load(connection, probe.marker(), patience);
        surveyed = true;
      }
      probe.mark(connection, false, timeout);
      return true;
    } catch (Failure failure) {
      if (!failure.is("OOM")) {
        throw failure;
      }
      health.failed(this, failure);
      return false;
    }
  }

  private void failed(Failure failure) {
    if (failure.is(Connection.TIMED_OUT)) {
      down = failure;
      health.failed(this, failure);
    }
    worker.wake();
  }

  /// Takes note of a call that failed, and has the worker find out whether the server is to blame.
  private void report(Failure failure) {
    health.failed(this, failure);
    if (failure.is("CROSSSLOT")) {
      spansSlots = false;
    } else if (down == null && !failure.is("OOM")) {
      worker.wake();
    }
  }

  @Override
  public void close() {
    worker.close();
    down = new Failure("the store is closed", false);
    health.recovered(this);
    Batcher last = batcher;
    if (last != null) {
      last.connection().retire();
    }
  }
}
