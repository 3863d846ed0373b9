package dev.sluice.redis;

import java.util.ArrayList;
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
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Sends calls over one connection, and lets those that wait at the same moment share a script run.
///
/// A call leaves at once while there is room on the wire, so it waits one round trip and not two.
/// The further away Redis is, the more batches may be on the wire. Close by, more would only make
/// them smaller, and each run of the script costs Redis as much as several calls do.
///
/// Callers only add to the queue. All else happens on the connection's I/O thread.
@SuppressWarnings("FutureReturnValueIgnored") // Each callback completes its callers' futures.
final class Batcher {
  /// Bounds how long one script keeps Redis from its other clients.
  static final int MAX_KEYS = 256;

  static final int MAX_BATCHES = 16;

  private static final int MIN_BATCHES = 2;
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

  /// Set while the I/O thread is sure to look at the queue again.
  private final AtomicBoolean due = new AtomicBoolean();

  private final Set<List<Ticket>> onWire = Collections.newSetFromMap(new IdentityHashMap<>());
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
    if (!due.get() && due.compareAndSet(false, true)) {
      connection.execute(this::sendWaiting);
    }
    return ticket;
  }

  private void sendWaiting() {
    long room = Math.clamp(quickestNanos / NANOS_PER_BATCH, MIN_BATCHES, MAX_BATCHES);
    while (onWire.size() < room && !connection.failure().isDone()) {
      due.set(false);
      if (waiting.isEmpty()) {
        return;
      }
      send(nextBatch());
    }
    Failure failure = connection.failure().getNow(null);
    // While the wire is full, the next reply comes back here, so callers need not wake the thread.
    due.set(failure == null);
    if (failure != null && !(waiting.isEmpty() && onWire.stream().allMatch(Batcher::isDone))) {
      onFailure.accept(failure);
      onWire.forEach(batch -> batch.forEach(ticket -> ticket.fail(failure)));
      for (Ticket ticket; (ticket = waiting.poll()) != null; ) {
        ticket.notRun(failure);
      }
    }
  }

  private static boolean isDone(List<Ticket> batch) {
    return batch.stream().allMatch(Ticket::isDone);
  }

  private List<Ticket> nextBatch() {
    List<Ticket> batch = new ArrayList<>();
    Ticket next;
    for (int keys = 0; keys < MAX_KEYS && (next = waiting.poll()) != null; ) {
      batch.add(next);
      keys += next.call.keyCount();
    }
    return batch;
  }

  /// Runs the script once for the batch, or else once for each slot in it.
  private void send(List<Ticket> batch) {
    boolean together = spansSlots.getAsBoolean();
    Map<Integer, List<Ticket>> groups = new HashMap<>();
    for (Ticket ticket : batch) {
      int slot = together ? 0 : ticket.call.slot();
      groups
          .computeIfAbsent(
              ticket.call.action() == Call.Action.READ ? ~slot : slot, _ -> new ArrayList<>())
          .add(ticket);
    }
    long start = System.nanoTime();
    onWire.add(batch);
    CompletableFuture.allOf(
            groups.values().stream().map(this::run).toArray(CompletableFuture[]::new))
        .whenComplete((_, thrown) -> {
          if (thrown == null) {
            quickestNanos = Math.min(quickestNanos, System.nanoTime() - start);
          }
          onWire.remove(batch);
          sendWaiting();
        });
  }

  private CompletableFuture<?> run(List<Ticket> group) {
    List<Call> calls = group.stream().map(ticket -> ticket.call).toList();
    return script
        .start(connection, calls)
        .whenComplete((replies, thrown) -> {
          if (thrown != null && !group.getFirst().isDone()) {
            onFailure.accept(Failure.of(thrown));
          }
          for (int i = 0; i < group.size(); i++) {
            if (thrown == null) {
              deliver(group.get(i), replies.get(i));
            } else {
              group.get(i).fail(Failure.of(thrown));
            }
          }
        });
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
