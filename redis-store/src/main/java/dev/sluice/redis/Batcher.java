package dev.sluice.redis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Sends calls over one connection, and lets those that wait at the same moment share a script run.
///
/// While few calls are on the wire, each leaves at once, and so waits one round trip and not two.
/// But a run of the script costs as much as several calls do. So under load, calls wait until they
/// are half as many as those on the wire, and the closer Redis is, the fewer batches are on it.
///
/// Callers only add to the queue. All else happens on the connection's I/O thread.
@SuppressWarnings("FutureReturnValueIgnored") // Each callback completes its callers' futures.
final class Batcher {
  /// Bounds how long one script keeps Redis from its other clients.
  static final int MAX_KEYS = 256;

  static final int MAX_BATCHES = 16;

  private static final int MIN_BATCHES = 2;
  private static final int FEW_CALLS = 12;

  private static final long NANOS_PER_BATCH = TimeUnit.MICROSECONDS.toNanos(70);

  /// One caller's place in the queue.
  private static final class Ticket extends CompletableFuture<Outcome> {
    final Call call;
    @Nullable CompletableFuture<Failure> notRun;

    Ticket(Call call) {
      this.call = call;
    }

    void fail(Failure failure) {
      if (!failure.mayHaveRun()) {
        notRun(failure);
      } else if (!isDone()) {
        notRun = new CompletableFuture<>();
        complete(new Outcome.Unanswered(failure, notRun));
      }
    }

    void notRun(Failure failure) {
      if (!complete(new Outcome.NotRun(failure)) && notRun != null) {
        notRun.complete(failure);
      }
    }
  }

  private final Connection connection;
  private final StoreScript script;
  private final BooleanSupplier spansSlots;
  private final Consumer<Failure> onFailure;
  private final Queue<Ticket> waiting = new ConcurrentLinkedQueue<>();

  private final AtomicInteger waitingCount = new AtomicInteger();
  private volatile int worthSending = 1;

  /// Set once the I/O thread has been asked to look at the queue.
  private final AtomicBoolean due = new AtomicBoolean();

  private final Set<List<Ticket>> onWire = Collections.newSetFromMap(new IdentityHashMap<>());
  private int callsOnWire;
  private long quickestNanos = Long.MAX_VALUE;

  Batcher(
      Connection connection,
      StoreScript script,
      BooleanSupplier spansSlots,
      Consumer<Failure> onFailure) {
    this.onFailure = onFailure;
    this.connection = connection;
    this.script = script;
    this.spansSlots = spansSlots;
    connection.failure().thenRun(() -> connection.execute(this::sendWaiting));
  }

  Connection connection() {
    return connection;
  }

  /// Queues a call. The future always completes, and never with an exception.
  CompletableFuture<Outcome> submit(Call call) {
    Ticket ticket = new Ticket(call);
    waiting.add(ticket);
    // Otherwise the next reply brings the I/O thread back here, so nobody need wake it.
    if (waitingCount.incrementAndGet() >= worthSending && due.compareAndSet(false, true)) {
      connection.execute(this::sendWaiting);
    }
    return ticket;
  }

  private void sendWaiting() {
    due.set(false);
    while (!connection.failure().isDone()) {
      worthSending = worthSending();
      if (waitingCount.get() < worthSending) {
        return;
      }
      send(nextBatch());
    }
    worthSending = 1;
    Failure failure = connection.failure().join();
    List<Ticket> unsent = new ArrayList<>();
    for (Ticket ticket; (ticket = waiting.poll()) != null; ) {
      unsent.add(ticket);
    }
    if (!unsent.isEmpty() || onWire.stream().anyMatch(batch -> !batch.getLast().isDone())) {
      onFailure.accept(failure);
    }
    onWire.forEach(batch -> batch.forEach(ticket -> ticket.fail(failure)));
    unsent.forEach(ticket -> ticket.notRun(failure));
  }

  /// How many calls must be waiting for another batch to leave.
  private int worthSending() {
    if (onWire.size() >= Math.clamp(quickestNanos / NANOS_PER_BATCH, MIN_BATCHES, MAX_BATCHES)) {
      return Integer.MAX_VALUE;
    }
    return callsOnWire <= FEW_CALLS ? 1 : Math.min(callsOnWire / 2, MAX_KEYS / 4);
  }

  private List<Ticket> nextBatch() {
    List<Ticket> batch = new ArrayList<>();
    Ticket next;
    for (int keys = 0; keys < MAX_KEYS && (next = waiting.poll()) != null; ) {
      batch.add(next);
      keys += next.call.keyCount();
    }
    waitingCount.addAndGet(-batch.size());
    return batch;
  }

  private void send(List<Ticket> batch) {
    long start = System.nanoTime();
    onWire.add(batch);
    callsOnWire += batch.size();
    Collection<List<Ticket>> groups = groups(batch);
    int[] running = {groups.size()};
    for (List<Ticket> group : groups) {
      List<Call> calls = new ArrayList<>(group.size());
      group.forEach(ticket -> calls.add(ticket.call));
      script
          .start(connection, calls)
          .whenComplete((replies, thrown) -> {
            if (thrown == null) {
              quickestNanos = Math.min(quickestNanos, System.nanoTime() - start);
            } else {
              fail(group, Failure.of(thrown));
            }
            if (--running[0] == 0) {
              onWire.remove(batch);
              callsOnWire -= batch.size();
              sendWaiting();
            }
            if (thrown == null && connection.failure().isDone()) {
              // The connection closes once nothing is on the wire, and an undo must get there
              // first.
              deliver(group, replies);
            } else if (thrown
                == null) { // What was just sent leaves before this runs, so Redis works while the
              // callers wake.
              connection.execute(() -> deliver(group, replies));
            }
          });
    }
  }

  /// The calls that can share a run of the script: those of one slot, unless the server has none.
  private Collection<List<Ticket>> groups(List<Ticket> batch) {
    if (batch.size() == 1) {
      return List.of(batch);
    }
    boolean together = spansSlots.getAsBoolean();
    Map<Integer, List<Ticket>> groups = new HashMap<>();
    for (Ticket ticket : batch) {
      int slot = together ? 0 : ticket.call.slot();
      boolean onlyReads = ticket.call.action() == Call.Action.READ;
      groups.computeIfAbsent(onlyReads ? ~slot : slot, _ -> new ArrayList<>()).add(ticket);
    }
    return groups.values();
  }

  private void fail(List<Ticket> group, Failure failure) {
    if (!group.getFirst().isDone()) {
      onFailure.accept(failure);
    }
    group.forEach(ticket -> ticket.fail(failure));
  }

  private void deliver(List<Ticket> group, List<Answers> replies) {
    for (int i = 0; i < group.size(); i++) {
      deliver(group.get(i), replies.get(i));
    }
  }

  private void deliver(Ticket ticket, Answers answers) {
    if (!ticket.isDone()) {
      script.announce(answers);
      ticket.complete(answers);
      return;
    }
    // The request has been decided without it. By now another server may be the master, so what
    // this one took is given back over the same connection.
    Call undo = answers.undo();
    if (!undo.items().isEmpty()) {
      script.start(connection, List.of(undo));
    }
  }
}
