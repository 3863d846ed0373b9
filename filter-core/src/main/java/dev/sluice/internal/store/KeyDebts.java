package dev.sluice.internal.store;

import dev.sluice.Usage;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Debt;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// What this node owes the remote store for one key, oldest first. The [Ledger]'s lock guards it.
///
/// Usage is one running sum, so a key costs the same however long an outage lasts. How much of it
/// still counts is read from the local store when it is paid: the newest units leave last.
final class KeyDebts {
  private static final int KEY_BYTES = 250;
  private static final int ENTRY_BYTES = 200;

  abstract static sealed class Entry {
    /// What was sent. From then on it does not change, so that it can be sent again.
    @Nullable Debt sent;

    /// The local time at which a payment first had no answer, or 0.
    long inDoubtSince;

    /// The remote store's time at the payment, or 0.
    long paidAt;
  }

  static final class Used extends Entry {
    long units;
    boolean locked;
    boolean restores;
  }

  private static final class Settlement extends Entry {
    final Charge charge;
    final long cost;
    final boolean awaited;
    final @Nullable Used paidWith;

    Settlement(Charge charge, long cost, boolean awaited, @Nullable Used paidWith) {
      this.charge = charge;
      this.cost = cost;
      this.awaited = awaited;
      this.paidWith = paidWith;
    }
  }

  final Policy policy;
  final Key key;
  final Deque<Entry> entries = new ArrayDeque<>(2);

  KeyDebts(Policy policy, Key key) {
    this.policy = policy;
    this.key = key;
  }

  /// An estimate of the heap that this holds.
  long bytes() {
    long text = (long) key.value().length() + (key.owner() == null ? 0 : key.owner().length());
    return KEY_BYTES + 2 * text + (long) ENTRY_BYTES * entries.size();
  }

  /// The sum to which new usage is added.
  Used open() {
    if (entries.peekLast() instanceof Used used && used.sent == null) {
      return used;
    }
    Used used = new Used();
    entries.add(used);
    return used;
  }

  /// @param paidWith the sum that holds the charge, if this node took it
  void addSettlement(Charge charge, long cost, boolean awaited, @Nullable Used paidWith) {
    entries.add(new Settlement(charge, cost, awaited, paidWith));
  }

  /// Takes back a lockout that has not been sent, and returns whether there was one.
  boolean dropLockout() {
    boolean dropped = false;
    for (Entry entry : entries) {
      if (entry instanceof Used used && used.locked && used.sent == null) {
        used.locked = false;
        dropped = true;
      }
    }
    return dropped;
  }

  /// Whether all of it is usage that no longer counts.
  boolean hasLapsed(Mirror mirror) {
    return entries.stream().allMatch(Used.class::isInstance) && !mirror.hasCount(policy, key);
  }

  /// The oldest debt, as it is sent each time.
  Debt first(Mirror mirror) {
    Entry first = entries.getFirst();
    if (first.sent == null) {
      String id = UUID.randomUUID().toString();
      first.sent =
          switch (first) {
            case Used used -> debt(id, used, mirror);
            case Settlement settlement -> debt(id, settlement);
          };
    }
    return first.sent;
  }

  private Debt debt(String id, Used first, Mirror mirror) {
    long later = -first.units;
    for (Entry entry : entries) {
      later +=
          switch (entry) {
            case Used used -> used.units;
            case Settlement settlement -> Math.max(0, settlement.cost - settlement.charge.cost());
          };
    }
    List<Debt.Units> units = new ArrayList<>();
    for (Usage usage : mirror.usage(policy, key)) {
      long counting = Math.max(0, usage.used() - later);
      long added = Math.min(first.units, counting);
      units.add(
          new Debt.Units(first.restores ? counting - added : 0, added, counting > usage.count()));
    }
    long locked = first.locked || first.restores ? mirror.lockedNanos(policy, key) : 0;
    return new Debt.Used(id, policy, key, units, locked);
  }

  private Debt debt(String id, Settlement settlement) {
    Charge charge = settlement.charge;
    if (settlement.paidWith != null) {
      // To the remote store, it was taken when the sum was paid.
      charge = new Charge(policy, key, charge.cost());
      charge.markDecided(settlement.paidWith.paidAt);
    }
    return new Debt.Settlement(id, charge, settlement.cost, settlement.awaited);
  }
}
