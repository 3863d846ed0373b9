package dev.sluice.redis;

import dev.sluice.redis.Call.Action;
import dev.sluice.spi.Debt;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Writes a batch of calls as `store.lua` reads it: the time, each policy once, and then the calls.
/// They name policies and keys by number, from 1.
final class CallEncoder {
  private static final byte PLAIN_CHARGES = 8;

  /// Lua can pass only so many arguments to one command.
  private static final int MOST_READ_AT_ONCE = 1_000;

  /// More than any item takes, besides its keys and its limits' units.
  private static final int ITEM_BYTES = 64;

  private static final int UNITS_BYTES = 2 * Double.BYTES + 1;

  private final Map<String, Integer> keys;
  private final Map<EncodedPolicy, Integer> policies = new HashMap<>(4);
  private final boolean distinct;
  private final ByteBuffer out;

  /// @param micros the time, or a negative number for the server's own
  CallEncoder(long micros, List<Call> calls) {
    keys = LinkedHashMap.newLinkedHashMap(calls.size());
    int bytes = ITEM_BYTES;
    int keyCount = 0;
    boolean shortValues = true;
    for (Call call : calls) {
      for (Item item : call.items()) {
        bytes += ITEM_BYTES + item.keys.size() * (Short.BYTES + UNITS_BYTES);
        keyCount += item.keys.size();
        item.keys.forEach(key -> keys.putIfAbsent(key, keys.size() + 1));
        if (policies.putIfAbsent(item.policy, policies.size() + 1) == null) {
          bytes += item.policy.bytes.length;
          shortValues &= item.policy.hasShortValues;
        }
      }
    }
    distinct = keys.size() == keyCount;
    out = ByteBuffer.allocate(bytes).putDouble((double) micros);
    out.put(flag(shortValues && keys.size() > 1 && keys.size() <= MOST_READ_AT_ONCE));
    out.putShort((short) policies.size());
    byte[][] inOrder = new byte[policies.size()][];
    policies.forEach((policy, number) -> inOrder[number - 1] = policy.bytes);
    Arrays.stream(inOrder).forEach(out::put);
    for (int next = 0; next < calls.size(); ) {
      next += isPlain(calls.get(next)) ? writePlain(calls, next) : write(calls.get(next));
    }
  }

  /// Each key once, in the order of their numbers.
  List<String> keys() {
    return List.copyOf(keys.keySet());
  }

  byte[] bytes() {
    return Arrays.copyOf(out.array(), out.position());
  }

  /// Whether a call is a charge on one counter and nothing else.
  private static boolean isPlain(Call call) {
    Item item = call.items().getFirst();
    return call.action() == Action.CHARGE
        && call.items().size() == 1
        && item.policy.limits.size() == 1
        && !item.countsUnsettled
        && item.guard == Item.UNGUARDED;
  }

  /// Writes as one the plain charges from here on that differ only in their keys. Returns how many.
  private int writePlain(List<Call> calls, int from) {
    Item first = calls.get(from).items().getFirst();
    int end = from + 1;
    while (end < calls.size()
        && isPlain(calls.get(end))
        && isLike(first, calls.get(end).items().getFirst())) {
      end++;
    }
    out.put(PLAIN_CHARGES).putShort(numberOf(first.policy));
    out.putDouble((double) first.charge.cost()).putDouble(patience(first));
    out.putShort((short) (end - from));
    // Where no key comes twice, their numbers follow each other, and the first stands for all.
    out.putShort(distinct ? keys.getOrDefault(first.keys.getFirst(), 0).shortValue() : 0);
    for (int i = from; i < end && !distinct; i++) {
      calls.get(i).items().getFirst().keys.forEach(this::writeKey);
    }
    return end - from;
  }

  private static boolean isLike(Item one, Item other) {
    return one.policy.equals(other.policy)
        && one.charge.cost() == other.charge.cost()
        && one.charge.maxDelayNanos() == other.charge.maxDelayNanos();
  }

  private int write(Call call) {
    Debt debt = call.debt();
    out.put(call.action().code).putShort((short) call.items().size()).put(flag(debt != null));
    for (Item item : call.items()) {
      out.putShort(numberOf(item.policy))
          .put(flag(item.awaits))
          .put(flag(item.hasPardon))
          .put(item.guard)
          .putDouble((double) item.charge.cost())
          .putDouble(patience(item))
          .putDouble((double) Micros.down(item.takenAt))
          .putDouble((double) Micros.down(item.queueEnd))
          .putDouble((double) item.amount);
      item.keys.forEach(this::writeKey);
    }
    if (debt != null) {
      writeKey(call.items().getFirst().keys.getFirst() + ":paid:" + debt.id());
    }
    if (debt instanceof Debt.Used used) {
      for (Debt.Units units : used.units()) {
        out.putDouble((double) units.atLeast()).putDouble((double) units.added());
        out.put(flag(units.overdrawn()));
      }
    }
    return 1;
  }

  private void writeKey(String key) {
    out.putShort(keys.computeIfAbsent(key, _ -> keys.size() + 1).shortValue());
  }

  private short numberOf(EncodedPolicy policy) {
    return policies.getOrDefault(policy, 0).shortValue();
  }

  private static double patience(Item item) {
    return (double) Micros.down(item.charge.maxDelayNanos());
  }

  private static byte flag(boolean value) {
    return (byte) (value ? 1 : 0);
  }
}
