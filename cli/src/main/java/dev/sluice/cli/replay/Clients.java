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
/// then takes them a few at a time, so that any number fit the heap, and most the CPU's cache.
final class Clients implements Closeable {
  private static final int MOST_THREADS = 4;

  // Roughly what a client takes while it is measured, and as much again for each limit.
  private static final int CLIENT_BYTES = 250;

  // An entry is the client's hash, a word of second, plan and flags, and what the flags call for.
  private static final int REFUNDED = 1;
  private static final int HAS_COST = 2;
  private static final int HAS_NAMES = 4;
  private static final int HAS_REFUSED_PATH = 8;
  private static final int PLAN_SHIFT = 4;
  private static final int SECOND_SHIFT = 30;
  private static final int PLAN_MASK = (1 << (SECOND_SHIFT - PLAN_SHIFT)) - 1;

  private static final int MOST_CHARS = 200;
  // A path of so many characters, a key as it is shown and an address take about half of this.
  private static final int MOST_BYTES = 2 << 10;

  private final Rehearsal rehearsal;
  private final List<Plan> plans;
  private final Journal journal;
  private final long mostAtOnce;
  private final ByteBuffer written = ByteBuffer.allocate(MOST_BYTES);

  // Some clients whose names are in the journal already. A name is slow to make.
  private final long[] named = new long[1 << 12];

  Clients(Rehearsal rehearsal, List<Plan> plans, long heapBytes) {
    this.rehearsal = rehearsal;
    this.plans = plans;
    this.journal = new Journal(heapBytes / 12);
    int limits = plans.stream().mapToInt(Plan::to).max().orElse(0);
    this.mostAtOnce = Math.max(16, heapBytes / 3 / MOST_THREADS / (CLIENT_BYTES * (1L + limits)));
  }

  void add(List<Note> notes) {
    for (Note note : notes) {
      write(note);
    }
  }

  private void write(Note note) {
    long hash = note.clientHash();
    Note.Refusal refusal = note.refusal();
    boolean naming = refusal != null && markNamed(hash);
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
      String path = refusal.exchange().path();
      putText(entry, path.length() > MOST_CHARS ? path.substring(0, MOST_CHARS) + "..." : path);
    }
    int part = (int) Math.unsignedMultiplyHigh(hash, Journal.PARTS);
    journal.append(part, written.array(), written.position());
  }

  /// Returns whether the mark is new.
  private boolean markNamed(long hash) {
    int place = (int) (hash >>> 1) & (named.length - 1);
    long before = named[place];
    named[place] = hash;
    return before != hash;
  }

  private static void putText(ByteBuffer entry, String text) {
    byte[] bytes = text.getBytes(UTF_8);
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
            measure(new Share(part, 0, 1));
          }
        });
  }

  /// The clients of a part whose hashes leave a remainder. `divisor` is a power of two.
  private record Share(int part, long remainder, long divisor) {
    boolean has(long hash) {
      // The lowest bit is always set.
      return ((hash >>> 1) & (divisor - 1)) == remainder;
    }
  }

  /// Measures a share, in halves if it has too many clients for the heap.
  private void measure(Share share) {
    Map<Long, Client> clients = new HashMap<>();
    journal.read(
        share.part,
        entries -> {
          while (entries.hasRemaining() && clients.size() <= mostAtOnce) {
            readEntry(entries, share, clients);
          }
        });
    if (clients.size() > mostAtOnce) {
      clients.clear();
      measure(new Share(share.part, share.remainder, 2 * share.divisor));
      measure(new Share(share.part, share.remainder + share.divisor, 2 * share.divisor));
      return;
    }
    synchronized (this) {
      clients.values().forEach(client -> client.rule.count(client));
    }
  }

  private void readEntry(ByteBuffer entry, Share share, Map<Long, Client> clients) {
    long hash = entry.getLong();
    long word = entry.getLong();
    long cost = (word & HAS_COST) != 0 ? entry.getLong() : 1;
    Refusals first = (word & HAS_NAMES) != 0 ? new Refusals(text(entry), text(entry)) : null;
    String refusedPath = (word & HAS_REFUSED_PATH) != 0 ? text(entry) : null;
    if (!share.has(hash)) {
      return;
    }
    Plan plan = plans.get((int) (word >>> PLAN_SHIFT) & PLAN_MASK);
    Client client = clients.get(hash);
    if (client == null) {
      client = new Client(plan.rule());
      clients.put(hash, client);
    }
    client.ask(plan, word >>> SECOND_SHIFT, cost, (word & REFUNDED) != 0);
    if (refusedPath != null) {
      client.refuse(refusedPath, first);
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
