package dev.sluice.redis;

import dev.sluice.redis.Call.Action;
import dev.sluice.spi.RemoteStore;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Puts calls to `store.lua`, and reads its replies.
final class StoreScript {
  private static final long SERVER_TIME = -1;

  private static final String TEXT = Script.text("store.lua");

  private final Script script = Script.of(TEXT);
  private final Script readOnly =
      Script.of(
          TEXT.replace("#!lua", "#!lua flags=no-writes")
              .replace("WRITES = true", "WRITES = false"));

  private final @Nullable LongSupplier clock;
  private volatile RemoteStore.@Nullable Listener listener;

  /// Only tests give a clock, in place of the server's.
  StoreScript(@Nullable LongSupplier clock) {
    this.clock = clock;
  }

  void listen(RemoteStore.Listener listener) {
    this.listener = listener;
  }

  /// Runs the script with no calls, so that no request has to wait while Redis compiles it.
  void load(Connection connection, String anyKey, Duration patience) {
    connection.ask(
        script, List.of(anyKey), new CallEncoder(SERVER_TIME, List.of()).bytes(), patience);
  }

  /// Runs the script once, from the I/O thread. Either all the calls only read, or none does.
  CompletableFuture<List<Answers>> start(Connection connection, List<Call> calls) {
    long time = clock == null ? SERVER_TIME : Micros.down(clock.getAsLong());
    CallEncoder batch = new CallEncoder(time, calls);
    return connection
        .start(
            calls.getFirst().action() == Action.READ ? readOnly : script,
            batch.keys(),
            batch.bytes())
        .thenApply(reply -> read(ByteBuffer.wrap(reply), calls));
  }

  private static List<Answers> read(ByteBuffer reply, List<Call> calls) {
    long now = Micros.toNanos(reply.getDouble());
    List<Answers> all = new ArrayList<>(calls.size());
    for (Call call : calls) {
      List<Answer> answers = new ArrayList<>(call.items().size());
      if (call.isAnswered() && call.action() == Action.SETTLE) {
        answers.add(Answer.readLockout(now, reply));
      } else if (call.isAnswered()) {
        call.items().forEach(item -> answers.add(Answer.read(item, now, reply)));
      }
      all.add(
          new Answers(
              call, call.debt() == null ? now : Micros.toNanos(reply.getDouble()), answers));
    }
    return all;
  }

  /// Tells the listener how the keys of a call now stand.
  void announce(Answers answers) {
    RemoteStore.Listener listener = this.listener;
    for (int i = 0; listener != null && i < answers.answers().size(); i++) {
      Item item = answers.call().items().get(i);
      Answer answer = answers.answers().get(i);
      long locked = Math.max(0, answer.lockedFor());
      switch (answers.call().action()) {
        case RESET -> {}
        case SETTLE -> listener.settled(item.charge, item.amount, locked);
        default ->
            listener.heard(
                item.charge.policy(), item.key, answer.counts(item.policy.limits), locked);
      }
    }
  }
}
