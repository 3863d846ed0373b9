package dev.sluice.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.Rehearsal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/// Notes what each client asks of each rule, and measures the clients when the logs have ended. It
/// then takes them a few at a time, which fit the heap and the CPU's cache however many there are.
final class Clients implements Closeable {
  // Each thread holds a part's clients in the heap.
  private static final int MOST_THREADS = 4;

  // An entry is the client's hash, a word of second, plan and flags, and what the flags call for.
  private static final int REFUNDED = 1;
  private static final int HAS_COST = 2;
  private static final int HAS_NAMES = 4;
  private static final int HAS_REFUSED_PATH = 8;
  private static final int PLAN_SHIFT = 4;
  private static final int SECOND_SHIFT = 30;

  private static final int MOST_CHARS = 200;
  // Three numbers, and three texts with their length and dots.
  private static final int MOST_BYTES = 3 * Long.BYTES + 3 * (Short.BYTES + 3 * MOST_CHARS + 3);

  private final Rehearsal rehearsal;
  private final List<Plan> plans;
  private final Journal journal;
  private final ByteBuffer written = ByteBuffer.allocate(MOST_BYTES);

  // Some clients whose names are in the journal already. A name is slow to make.
  private final long[] named = new long[1 << 12];

  /// `room` is how many bytes of the heap the notes may take.
  Clients(Rehearsal rehearsal, List<Plan> plans, long room) {
    this.rehearsal = rehearsal;
    this.plans = plans;
    this.journal = new Journal(room);
  }

  void add(List<Note> notes) {
    for (Note note : notes) {
      write(note);
    }
  }

  private void write(Note note) {
    long hash = note.clientHash();
    Note.Refusal refusal = note.refusal();
    boolean naming = refusal != null && isUnnamed(hash);
    int flags =
        (note.refunded() ? REFUNDED : 0)
            | (note.cost() != 1 ? HAS_COST : 0)
            | (naming ? HAS_NAMES : 0)
            | (refusal != null ? HAS_REFUSED_PATH : 0);
    ByteBuffer entry = written.clear().putLong(hash);
    entry.putLong((note.second() << SECOND_SHIFT) | (note.plan().number() << PLAN_SHIFT) | flags);
    if (note.cost() != 1) {
      entry.putLong(note.cost());
    }
    if (refusal != null) {
      if (naming) {
        putText(entry, refusal.charge().client());
        putText(entry, rehearsal.clientOf(refusal.exchange()));
      }
      putText(entry, refusal.exchange().path());
    }
    int part = (int) Math.unsignedMultiplyHigh(hash, Journal.PARTS);
    journal.append(part, written.array(), written.position());
  }

  private boolean isUnnamed(long hash) {
    int place = (int) (hash >>> 1) & (named.length - 1);
    long before = named[place];
    named[place] = hash;
    return before != hash;
  }

  private static void putText(ByteBuffer entry, String text) {
    String cut = text.length() > MOST_CHARS ? text.substring(0, MOST_CHARS) + "..." : text;
    byte[] bytes = cut.getBytes(UTF_8);
    entry.putShort((short) bytes.length).put(bytes);
  }

  /// Gives each client to its rule's tally, once, and tells what share is done.
  void measure(DoubleConsumer progress) {
    AtomicInteger next = new AtomicInteger();
    IntStream.range(0, MOST_THREADS)
        .parallel()
        .forEach(_ -> {
          for (int part; (part = next.getAndIncrement()) < Journal.PARTS; ) {
            progress.accept((double) part / Journal.PARTS);
            measurePart(part);
          }
        });
  }

  private void measurePart(int part) {
    Map<Long, Client> clients = new HashMap<>();
    journal.read(
        part,
        entries -> {
          while (entries.hasRemaining()) {
            readEntry(entries, clients);
          }
        });
    synchronized (this) {
      clients.values().forEach(client -> client.rule.count(client));
    }
  }

  private void readEntry(ByteBuffer entry, Map<Long, Client> clients) {
    long hash = entry.getLong();
    long word = entry.getLong();
    Plan plan = plans.get((int) (word & ((1 << SECOND_SHIFT) - 1)) >> PLAN_SHIFT);
    Client client = clients.get(hash);
    if (client == null) {
      client = new Client(plan.rule());
      clients.put(hash, client);
    }
    long cost = (word & HAS_COST) != 0 ? entry.getLong() : 1;
    client.ask(plan, word >>> SECOND_SHIFT, cost, (word & REFUNDED) != 0);
    if ((word & HAS_NAMES) != 0) {
      client.name(text(entry), text(entry));
    }
    if ((word & HAS_REFUSED_PATH) != 0) {
      client.refuse(text(entry));
    }
  }

  private static String text(ByteBuffer entry) {
    byte[] bytes = new byte[entry.getShort()];
    entry.get(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public void close() throws IOException {
    journal.close();
  }
}
