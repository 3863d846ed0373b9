package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs scripts over one of Lettuce's connections, and notices when Redis falls silent.
///
/// All of its work is on one I/O thread, which also measures the time-out: it counts the ticks for
/// which the same command has been the oldest on the wire, and reads the socket between ticks. So a
/// queue on this node counts for nothing, and a pause of any length for one tick.
///
/// A connection that has failed stays open for a while, because a late reply tells what Redis did.
@SuppressWarnings("FutureReturnValueIgnored") // Each callback completes a future of its own.
final class Connection {
  static final String TIMED_OUT = "no answer within store.timeout";

  private static final int TICKS_PER_TIMEOUT = 5;
  private static final long RETIREMENT_SECONDS = 5;

  /// One run of a script, through as many commands as it takes.
  private static final class Run {
    final Script script;
    final List<String> keys;
    final byte[] argument;
    final long patienceNanos;
    final long start = System.nanoTime();
    final CompletableFuture<byte[]> reply = new CompletableFuture<>();

    Run(Script script, List<String> keys, byte[] argument, long patienceNanos) {
      this.script = script;
      this.keys = keys;
      this.argument = argument;
      this.patienceNanos = patienceNanos;
    }
  }

  private final StatefulConnection<byte[], byte[]> lettuce;
  private final StatefulConnection<?, ?> master;
  private final EventLoop loop;
  private final long timeoutNanos;
  private final long tickNanos;
  private final Future<?> ticker;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Failure> failure = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();

  private final Deque<Run> onWire = new ArrayDeque<>();
  private long silentNanos;

  /// In a cluster, `lettuce` has many sockets, and `master` is the one that matters here.
  Connection(
      StatefulConnection<byte[], byte[]> lettuce,
      StatefulConnection<?, ?> master,
      EventLoop loop,
      Duration timeout) {
    this.lettuce = lettuce;
    this.master = master;
    this.loop = loop;
    this.timeoutNanos = timeout.toNanos();
    this.tickNanos = Math.min(timeoutNanos / TICKS_PER_TIMEOUT, MILLISECONDS.toNanos(100));
    this.ticker = loop.scheduleWithFixedDelay(this::tick, tickNanos, tickNanos, NANOSECONDS);
  }

  /// Runs a task on the I/O thread. If that has ended, the connection has failed.
  void execute(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException _) {
      synchronized (this) {
        fail("the client is shut down");
        task.run();
      }
    }
  }

  /// Starts a script, from the I/O thread. The reply may come long after the connection has failed.
  CompletableFuture<byte[]> start(Script script, List<String> keys, byte[] argument) {
    Run run = new Run(script, keys, argument, timeoutNanos);
    send(run);
    return run.reply;
  }

  /// Runs a script and waits, from any other thread.
  ///
  /// @throws Failure if Redis refuses it, or the connection fails first
  byte[] ask(Script script, List<String> keys, byte[] argument, Duration patience) {
    Run run = new Run(script, keys, argument, patience.toNanos());
    execute(() -> send(run));
    try {
      if (CompletableFuture.anyOf(run.reply, failure).get() instanceof Failure failed) {
        throw failed;
      }
      return run.reply.get();
    } catch (ExecutionException e) {
      throw Failure.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.of(e);
    }
  }

  private void send(Run run) {
    dispatch(
        run,
        CommandType.EVALSHA,
        refusal -> {
          if (refusal.is("NOSCRIPT")) {
            sendWhole(run);
          } else {
            refused(run, refusal);
          }
        });
  }

  /// Some users and proxies may run only `EVAL`, and others only `SCRIPT LOAD`.
  private void sendWhole(Run run) {
    dispatch(
        run,
        CommandType.EVAL,
        refusal -> {
          if (refusal.is("NOPERM")) {
            var load =
                new CommandArgs<>(ByteArrayCodec.INSTANCE).add("LOAD").add(run.script.source());
            lettuce.dispatch(new AsyncCommand<>(new SingleUseCommand(CommandType.SCRIPT, load)));
            dispatch(
                run,
                CommandType.EVALSHA,
                again -> refused(run, again.is("NOSCRIPT") ? refusal : again));
          } else {
            refused(run, refusal);
          }
        });
  }

  private void refused(Run run, Failure refusal) {
    // The slot is moving, and only some of the keys have arrived.
    if (refusal.is("TRYAGAIN") && System.nanoTime() - run.start < timeoutNanos) {
      loop.schedule(() -> send(run), 1, MILLISECONDS);
    } else {
      run.reply.completeExceptionally(refusal);
    }
  }

  private void dispatch(Run run, CommandType type, Consumer<Failure> onRefusal) {
    var args = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    args.add(type == CommandType.EVAL ? run.script.source() : run.script.digest());
    args.add(run.keys.size());
    run.keys.forEach(key -> args.addKey(key.getBytes(US_ASCII)));
    var command = new SingleUseCommand(type, args.add(run.argument));
    var future = new AsyncCommand<>(command);
    future.whenComplete((reply, thrown) -> {
      Runnable finish = () -> finish(run, command, reply, thrown, onRefusal);
      if (loop.inEventLoop()) {
        finish.run();
      } else {
        execute(finish);
      }
    });
    onWire.add(run);
    try {
      lettuce.dispatch(future);
    } catch (RuntimeException e) {
      future.completeExceptionally(e);
    }
  }

  private void finish(
      Run run,
      SingleUseCommand command,
      byte[] reply,
      @Nullable Throwable thrown,
      Consumer<Failure> onRefusal) {
    if (run.equals(onWire.peek())) {
      silentNanos = 0;
    }
    onWire.remove(run);
    if (thrown == null && !command.replayed()) {
      run.reply.complete(reply);
    } else if (thrown != null && command.getOutput().hasError() && !command.replayed()) {
      onRefusal.accept(Failure.of(thrown));
    } else {
      String reason = thrown == null ? "the connection was lost" : Failure.of(thrown).reason();
      fail(reason);
      run.reply.completeExceptionally(new Failure(reason, command.mayHaveRun()));
    }
  }

  private void tick() {
    Run oldest = onWire.peek();
    if (hasFailed() && (oldest == null || !master.isOpen())) {
      close();
    } else if (oldest != null) {
      // The first tick may come at once, so it does not count.
      if (silentNanos >= oldest.patienceNanos) {
        fail(TIMED_OUT);
      }
      silentNanos += tickNanos;
    }
  }

  void fail(String reason) {
    failure.complete(new Failure(reason, true));
  }

  /// Also finds out whether the other side has hung up, so that no command has to.
  boolean hasFailed() {
    if (!master.isOpen()) {
      fail("the connection was closed");
    }
    return failure.isDone();
  }

  /// Completes with the first reason for which the connection is of no more use.
  CompletableFuture<Failure> failure() {
    return failure;
  }

  CompletableFuture<@Nullable Void> closed() {
    return closed;
  }

  /// Closes the connection once the calls that it still has have had their time.
  void retire() {
    try {
      loop.schedule(this::close, RETIREMENT_SECONDS, SECONDS);
    } catch (RejectedExecutionException _) {
      close();
    }
  }

  void close() {
    fail("the connection is closed");
    if (closing.compareAndSet(false, true)) {
      try {
        ticker.cancel(false);
        lettuce.closeAsync().whenComplete((_, _) -> closed.complete(null));
      } catch (RejectedExecutionException _) {
        // The application has shut its client down first.
        closed.complete(null);
      }
    }
  }
}
