package dev.sluice.internal.monitor;

import dev.sluice.internal.store.KeyHash;
import dev.sluice.spi.Charge;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The clients refused most, in a fixed number of places. A newcomer raises the rank of the least
 * refused, and takes its place with a chance of one in that rank (unbiased Space-Saving). So a
 * heavy client cannot be crowded out, and a flood of light ones is seldom even put into words.
 */
public final class MostRefused {
  private static final int SHOWN = 32;
  private static final int GROUPS = 64;
  private static final int PLACES = 4;

  /**
   * A client under a rule.
   *
   * @param refusals counted since it last took a place, so never too many
   */
  public record Entry(String rule, String client, long refusals) {}

  /** The few places that a client can take, under one lock. */
  private static final class Group {
    final long[] hashes = new long[PLACES];
    final long[] ranks = new long[PLACES];
    final long[] refusals = new long[PLACES];
    final String[] rules = new String[PLACES];
    final String[] clients = new String[PLACES];

    synchronized void add(long hash, Charge charge) {
      int least = 0;
      for (int i = 0; i < PLACES; i++) {
        if (hashes[i] == hash) {
          ranks[i]++;
          refusals[i]++;
          return;
        }
        least = ranks[i] < ranks[least] ? i : least;
      }
      if (ThreadLocalRandom.current().nextDouble() * ++ranks[least] < 1) {
        hashes[least] = hash;
        refusals[least] = 1;
        rules[least] = charge.rule();
        clients[least] = charge.client();
      }
    }

    synchronized void addTo(List<Entry> entries) {
      for (int i = 0; i < PLACES; i++) {
        if (refusals[i] > 0) {
          entries.add(new Entry(rules[i], clients[i], refusals[i]));
        }
      }
    }
  }

  private final KeyHash keyHash = new KeyHash(new SecureRandom());
  private final Group[] groups = new Group[GROUPS];

  MostRefused() {
    Arrays.setAll(groups, i -> new Group());
  }

  void add(Charge charge) {
    long hash = keyHash.of(charge);
    groups[(int) hash & (GROUPS - 1)].add(hash, charge);
  }

  /** The most refused first. */
  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (Group group : groups) {
      group.addTo(entries);
    }
    return entries.stream()
        .sorted(Comparator.comparingLong(Entry::refusals).reversed())
        .limit(SHOWN)
        .toList();
  }
}
