package dev.sluice.redis;

import static java.util.Objects.requireNonNull;

import dev.sluice.redis.Batcher.Ticket;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Runs {@code store.lua} for a batch of calls: once for each slot, all in one round trip. */
final class Script {
  /** Redis answered with an error. Every reply was read, so the connection is still good. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refused(JedisDataException error) {
      super(error);
    }
  }

  private static final long SERVER_TIME = -1;

  private final byte[] source = readSource();
  private final @Nullable LongSupplier clock;
  private volatile byte[] digest = {};

  /** Only tests give a clock, in place of the server's. */
  Script(@Nullable LongSupplier clock) {
    this.clock = clock;
  }

  private static byte[] readSource() {
    try (InputStream in = Script.class.getResourceAsStream("store.lua")) {
      return requireNonNull(in, "store.lua").readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Loads the script, and throws unless the server can run it in time and take writes. */
  void prepare(Connection connection, long timeoutNanos) {
    load(connection);
    long deadline = System.nanoTime() + timeoutNanos;
    run(connection, List.of(new Ticket(Call.empty(deadline), false)), deadline);
  }

  private void load(Connection connection) {
    CommandArguments load = new CommandArguments(Command.SCRIPT).add("LOAD").add(source);
    digest = (byte[]) connection.executeCommand(load);
  }

  /** Finishes every ticket, or throws. */
  void run(Connection connection, List<Ticket> batch, long deadline) {
    Collection<List<Ticket>> groups = bySlot(batch);
    for (List<Ticket> group : groups) {
      if (group.get(0).asking) {
        connection.sendCommand(Command.ASKING);
      }
      connection.sendCommand(command(group));
    }
    JedisDataException error = null;
    boolean missing = false;
    for (List<Ticket> group : groups) {
      if (group.get(0).asking) {
        read(connection, deadline);
      }
      Object reply = read(connection, deadline);
      if (!(reply instanceof JedisDataException refusal)) {
        deliver((byte[]) reply, group);
      } else if (refusal instanceof JedisRedirectionException to) {
        group.forEach(ticket -> ticket.finish(new Outcome.Redirected(to)));
      } else if (refusal instanceof JedisNoScriptException || isTryAgain(refusal)) {
        missing |= refusal instanceof JedisNoScriptException;
        group.forEach(ticket -> ticket.finish(new Outcome.TryAgain()));
      } else {
        error = refusal;
      }
    }
    if (missing) {
      connection.setSoTimeout(Connector.millis(deadline - System.nanoTime()));
      load(connection);
    }
    if (error != null) {
      throw new Refused(error);
    }
  }

  private static boolean isTryAgain(JedisDataException error) {
    return String.valueOf(error.getMessage()).startsWith("TRYAGAIN");
  }

  private static Collection<List<Ticket>> bySlot(List<Ticket> batch) {
    Map<Integer, List<Ticket>> groups = new HashMap<>();
    for (Ticket ticket : batch) {
      int slot = ticket.call.slot();
      groups.computeIfAbsent(ticket.asking ? ~slot : slot, s -> new ArrayList<>()).add(ticket);
    }
    return groups.values();
  }

  private CommandArguments command(List<Ticket> group) {
    int keys = 0;
    int bytes = Double.BYTES;
    for (Ticket ticket : group) {
      keys += ticket.call.keyCount();
      bytes += ticket.call.bytes();
    }
    CommandArguments command = new CommandArguments(Command.EVALSHA).add(digest).add(keys);
    ByteBuffer request = ByteBuffer.allocate(bytes);
    request.putDouble((double) (clock == null ? SERVER_TIME : Micros.down(clock.getAsLong())));
    for (Ticket ticket : group) {
      ticket.call.write(command, request);
    }
    return command.add(request.array());
  }

  /** Returns the next reply, which may be an error. */
  private static Object read(Connection connection, long deadline) {
    connection.setSoTimeout(Connector.millis(deadline - System.nanoTime()));
    return connection.getMany(1).get(0);
  }

  private static void deliver(byte[] bytes, List<Ticket> group) {
    ByteBuffer reply = ByteBuffer.wrap(bytes);
    long now = Micros.toNanos(reply.getDouble());
    for (Ticket ticket : group) {
      ticket.finish(ticket.call.read(now, reply));
    }
  }
}
