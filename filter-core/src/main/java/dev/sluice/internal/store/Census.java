package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Meter;
import dev.sluice.spi.Policy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Tells whose keys the memory store holds and evicts, by a tag in each slot. */
public final class Census {
  /**
   * One rule's share of the table.
   *
   * @param liveKeys keys that have not recovered their whole allowance
   * @param evictions counters forgotten for lack of memory while still in use
   */
  public record Share(long liveKeys, long evictions) {}

  // The low bit of a tag marks the one counter that stands for its key; the rest number the rule.
  static final int TAG_BITS = 12;

  // Further rules share the last number, and so one share of the memory.
  private static final int MAX_RULES = 1 << (TAG_BITS - 1);

  private final Map<String, Integer> numbers = new ConcurrentHashMap<>();
  private final List<String> names = new CopyOnWriteArrayList<>();
  private final List<LongAdder> evictions = new CopyOnWriteArrayList<>();

  Census() {}

  static int ruleOf(int tag) {
    return tag >>> 1;
  }

  static boolean standsForKey(int tag) {
    return (tag & 1) != 0;
  }

  /** The rules' names, by number. */
  List<String> names() {
    return names;
  }

  @SuppressWarnings("ReferenceEquality") // The meter is one of the policy's own.
  int tag(Policy policy, @Nullable Meter meter) {
    return tag(policy.rule(), meter == policy.longest());
  }

  int tag(String rule, boolean standsForKey) {
    Integer known = numbers.get(rule);
    int number = known != null ? known : enrol(rule);
    return (number << 1) | (standsForKey ? 1 : 0);
  }

  private synchronized int enrol(String rule) {
    if (!numbers.containsKey(rule) && evictions.size() < MAX_RULES) {
      evictions.add(new LongAdder());
      names.add(rule);
      numbers.put(rule, evictions.size() - 1);
    }
    return numbers.getOrDefault(rule, MAX_RULES - 1);
  }

  void countEviction(int tag) {
    evictions.get(ruleOf(tag)).increment();
  }

  /** Reads every slot, one stripe at a time. */
  Map<String, Share> take(Stripes stripes, long now) {
    long[] live = new long[MAX_RULES];
    for (Stripe stripe : stripes) {
      stripe.lock();
      try {
        for (int slot = 0; slot < stripe.capacity(); slot++) {
          if (stripe.expiryAt(slot) > now && standsForKey(stripe.tagAt(slot))) {
            live[ruleOf(stripe.tagAt(slot))]++;
          }
        }
      } finally {
        stripe.unlock();
      }
    }
    Map<String, Share> shares = new HashMap<>();
    numbers.forEach((rule, n) -> shares.put(rule, new Share(live[n], evictions.get(n).sum())));
    return shares;
  }
}
