package dev.sluice.redis;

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

  private final Script script = Script.read("store.lua");
  private final @Nullable LongSupplier clock;

  /// Only tests give a clock, in place of the server's.
  StoreScript(@Nullable LongSupplier clock) {
    this.clock = clock;
  }

  /// Runs the script with no calls, so that no request has to wait while Redis compiles it.
  void load(Connection connection, String anyKey, Duration patience) {
    connection.ask(script, List.of(anyKey), new byte[Double.BYTES], patience);
  }

  /// Runs the script once, from the I/O thread, for a reply to each call.
  CompletableFuture<List<Reply>> start(Connection connection, List<Call> calls) {
    int bytes = Double.BYTES;
    for (Call call : calls) {
      bytes += call.bytes();
    }
    List<String> keys = new ArrayList<>(calls.size());
    ByteBuffer request = ByteBuffer.allocate(bytes);
    request.putDouble((double) (clock == null ? SERVER_TIME : Micros.down(clock.getAsLong())));
    for (Call call : calls) {
      call.write(keys, request);
    }
    return connection
        .start(script, keys, request.array())
        .thenApply(reply -> read(ByteBuffer.wrap(reply), calls));
  }

  private static List<Reply> read(ByteBuffer reply, List<Call> calls) {
    long now = Micros.toNanos(reply.getDouble());
    List<Reply> replies = new ArrayList<>(calls.size());
    for (Call call : calls) {
      replies.add(call.read(now, reply));
    }
    return replies;
  }
}
