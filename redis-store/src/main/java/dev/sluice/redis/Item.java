package dev.sluice.redis;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Guard;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A charge made ready for Redis: its policy, and the names of the keys that it touches.
final class Item {
  static final byte UNGUARDED = 0;
  static final byte GUARDED = 1;
  static final byte ONLY_IF_COUNTED = 2;

  final Charge charge;
  final Key key;
  final EncodedPolicy policy;

  /// The hash that picks the slot: of the key's owner if a pardon can reach it, else of the key.
  final String tag;

  /// A counter for each limit, and its former name if the policy inherits. Then, each if it
  /// applies, the unsettled charges, the lockout and the pardon.
  final List<String> keys;

  /// Whether the charge awaits its outcome.
  final boolean awaits;

  final boolean countsUnsettled;
  final boolean hasPardon;

  // What only some actions need. They are set before the item is sent.
  byte guard = UNGUARDED;
  long takenAt;
  long queueEnd;

  /// A settlement's final cost, or the microseconds of a lockout or of a reset's pardon.
  long amount;

  private final KeyNames names;
  private @Nullable Item undone;
  private @Nullable Answer answer;

  /// A reset `pardons` the keys that this one owns.
  Item(
      Charge charge,
      Key key,
      EncodedPolicy policy,
      KeyNames names,
      boolean awaits,
      boolean pardons) {
    this.charge = charge;
    this.key = key;
    this.policy = policy;
    this.names = names;
    this.awaits = awaits;
    boolean locks = charge.policy().lockoutNanos() > 0;
    String owner = locks ? key.owner() : null;
    tag = tagOf(charge.policy(), key);
    countsUnsettled = awaits || locks;
    hasPardon = locks && (pardons || owner != null);

    String rule = names.ofRule(tag, policy.rule);
    String kind = KeyNames.safe(key.kind().text());
    String prefix = rule + kind + (owner != null ? "=" + KeyNames.hash(key.value()) : "") + ":";
    keys = new ArrayList<>(policy.counters.size() + 3);
    for (String counter : policy.counters) {
      keys.add(prefix + counter);
    }
    if (countsUnsettled) {
      keys.add(prefix + charge.policy().unsettled().counter());
    }
    if (locks) {
      keys.add(prefix + "lockout");
    }
    if (hasPardon) {
      keys.add(rule + "pardon");
    }
  }

  static String tagOf(Policy policy, Key key) {
    String owner = key.owner();
    return KeyNames.hash(owner != null && policy.lockoutNanos() > 0 ? owner : key.value());
  }

  /// Has the script tell the charge's guard, if any, whether the key is new.
  Item withGuard() {
    Guard asked = charge.guard();
    guard = asked == null ? UNGUARDED : asked.onlyIfCounted() ? ONLY_IF_COUNTED : GUARDED;
    return this;
  }

  Item withAmount(long amount) {
    this.amount = amount;
    this.takenAt = charge.takenAt();
    return this;
  }

  /// The settlement at no cost of this item, which was taken with that answer.
  Item undoing(Answer taken) {
    Item undo = new Item(charge, key, policy, names, awaits, false);
    undo.undone = this;
    undo.guard = guard;
    undo.takenAt = taken.decidedAt();
    undo.queueEnd = taken.queueEnd(policy.limits);
    return undo;
  }

  /// Answers the charge, with the times counted down by the answer's age.
  void accept(Answer answer, long ageNanos) {
    (undone == null ? this : undone).answer = answer;
    answer.applyTo(charge, policy.limits, ageNanos);
  }

  /// The latest answer, if there has been one.
  @Nullable Answer answer() {
    return answer;
  }
}
