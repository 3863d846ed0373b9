package dev.sluice.redis;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Guard;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A charge made ready for Redis: its terms, and the names of the keys that it touches. */
final class Item {
  final Charge charge;
  final EncodedPolicy terms;

  /** The hash that picks the slot: of the key's owner if a pardon can reach it, else of the key. */
  final String tag;

  /**
   * A counter for each limit, and its former name if the policy inherits. Then, each if it applies,
   * the unsettled charges, the lockout and the pardon.
   */
  final List<String> keys;

  /** Whether the charge awaits its outcome. */
  final boolean awaits;

  /** A settlement's final cost, or the microseconds of a ban or of a reset's pardon. */
  final long amount;

  final boolean countsUnsettled;
  final boolean hasPardon;

  /** For the script: 0 with no guard, 2 to be taken only if the key has a count, or else 1. */
  final byte guard;

  private @Nullable Answer answer;

  /** A reset {@code pardons} the keys that this one owns. */
  Item(
      Charge charge,
      EncodedPolicy terms,
      KeyNames names,
      boolean pardons,
      boolean awaits,
      long amount) {
    this.charge = charge;
    this.terms = terms;
    this.awaits = awaits;
    this.amount = amount;
    Guard asked = charge.guard();
    guard = (byte) (asked == null ? 0 : asked.onlyIfCounted() ? 2 : 1);
    Key key = charge.key();
    Policy policy = charge.policy();
    boolean locks = policy.lockoutNanos() > 0;
    String owner = locks ? key.owner() : null;
    tag = KeyNames.hash(owner != null ? owner : key.value());
    countsUnsettled = awaits || locks;
    hasPardon = locks && (pardons || owner != null);

    String rule = names.ofRule(tag, terms.rule);
    String kind = KeyNames.safe(key.kind().text());
    String prefix = rule + kind + (owner != null ? "=" + KeyNames.hash(key.value()) : "") + ":";
    keys = new ArrayList<>(terms.counters.size() + 3);
    for (String counter : terms.counters) {
      keys.add(prefix + counter);
    }
    if (countsUnsettled) {
      keys.add(prefix + policy.unsettled().counter());
    }
    if (locks) {
      keys.add(prefix + "lockout");
    }
    if (hasPardon) {
      keys.add(rule + "pardon");
    }
  }

  /** Answers the charge, with the times counted down by the answer's age. */
  void accept(Answer answer, long ageNanos) {
    this.answer = answer;
    answer.applyTo(charge, terms.limits, ageNanos);
  }

  /** The latest answer, if there has been one. */
  @Nullable Answer answer() {
    return answer;
  }
}
