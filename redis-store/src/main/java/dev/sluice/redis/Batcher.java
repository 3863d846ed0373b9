package dev.sluice.redis;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers that wait at the same moment share one round trip. Whoever finds the line free sends
 * all that is waiting, on its own thread, so a lone caller neither waits for company nor pays for a
 * change of thread.
 */
final class Batcher {
  /** Bounds how long one script keeps Redis from its other clients. */
  private static final int MAX_KEYS = 256;

  /** One caller's place in the queue. */
  static final class Ticket {
    final Call call;
    final boolean asking;
    private final Thread caller = Thread.currentThread();
    private volatile boolean sent;
    private volatile @Nullable Outcome outcome;

    Ticket(Call call, boolean asking) {
      this.call = call;
      this.asking = asking;
    }

    /** The first outcome stands. */
    void finish(Outcome result) {
      if (outcome == null) {
        outcome = result;
      }
    }
  }

  interface Sender {
    /** Finishes every ticket, by the deadline. */
    void send(List<Ticket> batch, long deadline);
  }

  private final Deque<Ticket> waiting = new ConcurrentLinkedDeque<>();
  private final AtomicBoolean busy = new AtomicBoolean();
  private final Sender sender;

  Batcher(Sender sender) {
    this.sender = sender;
  }

  /** Returns null if the call's deadline comes first. An interrupt is kept for later. */
  @Nullable Outcome submit(Ticket ticket) {
    long deadline = ticket.call.deadline();
    boolean interrupted = false;
    waiting.add(ticket);
    while (ticket.outcome == null) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        waiting.remove(ticket);
        wakeNextSender();
        break;
      }
      interrupted |= Thread.interrupted();
      if (!ticket.sent && busy.compareAndSet(false, true)) {
        sendWaiting(deadline);
      } else {
        LockSupport.parkNanos(this, left);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return ticket.outcome;
  }

  private void sendWaiting(long deadline) {
    List<Ticket> batch = new ArrayList<>();
    try {
      Ticket next;
      for (int keys = 0; keys < MAX_KEYS && (next = waiting.poll()) != null; ) {
        next.sent = true;
        batch.add(next);
        keys += next.call.keyCount();
      }
      if (!batch.isEmpty()) {
        sender.send(batch, deadline);
      }
    } finally {
      // The next batch leaves first, so that Redis works while this one's callers wake.
      busy.set(false);
      wakeNextSender();
      for (Ticket ticket : batch) {
        if (ticket.caller != Thread.currentThread()) {
          LockSupport.unpark(ticket.caller);
        }
      }
    }
  }

  /** The newest has the most time left, and a sender that runs out of it fails its whole batch. */
  private void wakeNextSender() {
    Ticket next = waiting.peekLast();
    if (next != null) {
      LockSupport.unpark(next.caller);
    }
  }
}
