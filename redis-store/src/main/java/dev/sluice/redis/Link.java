package dev.sluice.redis;

import dev.sluice.redis.Batcher.Ticket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/**
 * The connection to one server, and whether it is worth waiting for.
 *
 * <p>After a few failures in a row, or one failure to connect, the link is down and calls fail at
 * once. Its worker keeps connecting, and lets calls through again when the script runs. The count
 * of failures stands until a real call succeeds, so one more failure takes the link straight down.
 */
final class Link implements AutoCloseable {
  private static final int MAX_FAILURES = 3;
  private static final long RECONNECT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final HostAndPort address;
  private final Connector connector;
  private final Script script;
  private final Health health;
  private final long timeoutNanos;
  private final Batcher batcher = new Batcher(this::exchange);
  private final Worker worker;

  // Fields below change under the lock, apart from `used`.
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition settled = lock.newCondition();
  private volatile @Nullable Connection connection;
  private volatile Outcome.@Nullable Failed down;
  private volatile int failures;
  private volatile boolean used;
  private boolean closed;

  Link(HostAndPort address, Connector connector, Script script, Health health, Duration timeout) {
    this.address = address;
    this.connector = connector;
    this.script = script;
    this.health = health;
    this.timeoutNanos = timeout.toNanos();
    this.worker = new Worker(address.toString(), this::tend);
    worker.start();
  }

  HostAndPort address() {
    return address;
  }

  void awaitFirstAttempt() {
    worker.awaitFirstRound();
  }

  Outcome send(Call call, boolean asking) {
    Outcome outcome = down;
    if (outcome == null) {
      outcome = batcher.submit(new Ticket(call, asking));
    }
    return outcome != null ? outcome : failure(Health.TIMED_OUT);
  }

  private void exchange(List<Ticket> batch, long deadline) {
    used = true;
    Connection line = connection != null ? connection : awaitConnection(deadline);
    Outcome.Failed failed = down;
    if (line != null) {
      try {
        script.run(line, batch, deadline);
        // The idle check has no keys, so it passes where real calls might not.
        if (failures > 0 && batch.get(0).call.keyCount() > 0) {
          recover();
        }
        return;
      } catch (RuntimeException e) {
        failed = fail(e instanceof Script.Refused ? null : line, Health.reason(e), 1);
      }
    } else if (failed == null) {
      failed = fail(null, Health.TIMED_OUT, 1);
    }
    for (Ticket ticket : batch) {
      ticket.finish(failed);
    }
  }

  private @Nullable Connection awaitConnection(long deadline) {
    lock.lock();
    try {
      long left = deadline - System.nanoTime();
      while (connection == null && down == null && left > 0) {
        left = settled.awaitNanos(left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      lock.unlock();
    }
    return connection;
  }

  /** Connects, or checks an idle connection so that no request has to find it dead. */
  private long tend() {
    if (connection == null) {
      connect();
    } else if (!used) {
      send(Call.empty(System.nanoTime() + timeoutNanos), false);
    }
    used = false;
    return connection == null ? RECONNECT_NANOS : IDLE_NANOS;
  }

  private void connect() {
    Connection fresh = null;
    try {
      fresh = connector.open(address);
      script.prepare(fresh, timeoutNanos);
      adopt(fresh);
    } catch (RuntimeException e) {
      Connector.discard(fresh);
      fail(null, Health.reason(e), MAX_FAILURES);
    }
  }

  private void adopt(Connection fresh) {
    locked(() -> {
      if (closed) {
        Connector.discard(fresh);
      } else {
        connection = fresh;
        down = null;
      }
    });
  }

  /** Counts a failure. A {@code broken} connection may yet deliver a late reply, so it goes. */
  private Outcome.Failed fail(@Nullable Connection broken, String reason, int weight) {
    Outcome.Failed failed = failure(reason);
    locked(() -> {
      boolean onTrial = failures == MAX_FAILURES;
      failures = Math.min(MAX_FAILURES, failures + weight);
      if (failures == MAX_FAILURES && !closed) {
        down = failed;
        health.down(this, failed.reason());
        disconnect();
      } else if (broken != null) {
        disconnect();
      }
      if (connection == null && !onTrial) {
        worker.wake();
      }
    });
    return failed;
  }

  private void recover() {
    locked(() -> {
      failures = 0;
      health.up(this);
    });
  }

  private void disconnect() {
    Connector.discard(connection);
    connection = null;
  }

  private Outcome.Failed failure(String reason) {
    return new Outcome.Failed("Redis at " + address + " failed: " + reason);
  }

  private void locked(Runnable change) {
    lock.lock();
    try {
      change.run();
      settled.signalAll();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    locked(() -> {
      closed = true;
      down = failure("the connection is closed");
      disconnect();
      health.up(this);
    });
    worker.close();
  }
}
