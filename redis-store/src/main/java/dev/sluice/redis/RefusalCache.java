package dev.sluice.redis;

import dev.sluice.spi.Charge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Remembers refused stages for a moment, so that a flood of them does not reach Redis.
 *
 * <p>Each stage has one place in a fixed table, and takes it from whoever was there. To forget, a
 * refund or reset raises a version that is shared by all keys with the same rule and hash tag. A
 * refusal holds the versions from before its call, so one that was on its way is forgotten too.
 */
final class RefusalCache {
  static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int PLACES = 4_096;

  /** All that an answer depends on. Policies are compared by identity; keys are hashes. */
  private record Question(EncodedPolicy policy, String firstKey, long cost, long maxDelayNanos) {}

  private record Part(Answer answer, boolean refused, int versionIndex, long version) {}

  private record Refusal(List<Question> questions, List<Part> parts, long heardAt, long until) {}

  private final AtomicReferenceArray<Refusal> table = new AtomicReferenceArray<>(PLACES);
  private final AtomicLongArray versions = new AtomicLongArray(PLACES);
  private final long longestNanos;

  RefusalCache(long longestNanos) {
    this.longestNanos = longestNanos;
  }

  /** Answers a stage from memory, if it can. */
  boolean recall(List<Item> items, long now) {
    Refusal refusal = table.get(placeOf(items));
    if (refusal == null
        || now < refusal.heardAt
        || now >= refusal.until
        || isSettledLater(items)
        || !refusal.questions.equals(questions(items))) {
      return false;
    }
    for (Part part : refusal.parts) {
      if (part.refused && versions.get(part.versionIndex) != part.version) {
        return false;
      }
    }
    for (int i = 0; i < items.size(); i++) {
      items.get(i).accept(refusal.parts.get(i).answer, now - refusal.heardAt);
    }
    return true;
  }

  long[] versionsOf(List<Item> items) {
    long[] seen = new long[items.size()];
    Arrays.setAll(seen, i -> versions.get(versionIndex(items.get(i))));
    return seen;
  }

  /**
   * Keeps a refused stage. Redis decided at some time between {@code askedAt} and {@code heardAt}:
   * counting from the first never refuses for too long, and from the second never invites a retry
   * too soon.
   */
  void remember(List<Item> items, long[] seen, long askedAt, long heardAt) {
    List<Part> parts = new ArrayList<>();
    long life = longestNanos;
    for (Item item : items) {
      Answer answer = item.answer();
      if (answer == null || answer.newKey() || item.charge.settledLater()) {
        return;
      }
      boolean refused = item.charge.refused();
      parts.add(new Part(answer, refused, versionIndex(item), seen[parts.size()]));
      life = refused ? Math.min(life, item.charge.waitNanos()) : life;
    }
    table.set(placeOf(items), new Refusal(questions(items), parts, heardAt, askedAt + life));
  }

  void forget(Item item) {
    versions.incrementAndGet(versionIndex(item));
  }

  private static boolean isSettledLater(List<Item> items) {
    return items.stream().anyMatch(item -> item.charge.settledLater());
  }

  private static List<Question> questions(List<Item> items) {
    List<Question> questions = new ArrayList<>(items.size());
    for (Item item : items) {
      Charge charge = item.charge;
      questions.add(
          new Question(item.policy, item.keys.get(0), charge.cost(), charge.maxDelayNanos()));
    }
    return questions;
  }

  private static int placeOf(List<Item> items) {
    int hash = 0;
    for (Item item : items) {
      hash = 31 * hash + item.keys.get(0).hashCode() + (int) item.charge.cost();
    }
    return Math.floorMod(hash, PLACES);
  }

  private static int versionIndex(Item item) {
    return Math.floorMod(item.tag.hashCode() + item.policy.rule.hashCode(), PLACES);
  }
}
