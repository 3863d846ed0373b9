package dev.sluice.internal.store;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Debt;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.Settler;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Counts locally while the remote store is away, and notes what that store is then owed.
///
/// One lock covers both, so that the two always agree. While nothing is owed, nobody takes it. Past
/// its budget, the rule that holds most forgets a key's debts; the local count stays.
final class Ledger implements RemoteStore.Listener {
  /// The receipt must still be there when a payment that is sent again arrives.
  private static final long DOUBT_NANOS = Debt.RECEIPT_LIFE.toNanos() / 2;

  private record Name(Policy policy, Key.Kind kind, String value) {
    Name(Policy policy, Key key) {
      this(policy, key.kind(), key.value());
    }
  }

  /// One rule's debts, in the order in which they are next tried.
  private static final class RuleDebts {
    final SequencedMap<Name, KeyDebts> keys = new LinkedHashMap<>();
    long bytes;
  }

  private record TakenHere(Ledger ledger, KeyDebts.Used sum, Settler front) implements Settler {
    @Override
    public void settle(Charge charge, long cost, boolean awaited) {
      ledger.settleOwn(charge, cost, awaited, sum);
    }

    @Override
    public boolean reset(Policy policy, Key key) {
      return front.reset(policy, key);
    }
  }

  private final MemoryStore local;
  private final Mirror mirror;
  private final long maxBytes;
  private final Runnable onFirstDebt;
  private final Map<String, RuleDebts> rules = new HashMap<>();
  private volatile long bytes;
  private boolean overflowed;

  Ledger(MemoryStore local, long maxBytes, Runnable onFirstDebt) {
    this.local = local;
    this.mirror = new Mirror(local);
    this.maxBytes = maxBytes;
    this.onFirstDebt = onFirstDebt;
  }

  boolean isEmpty() {
    return bytes == 0;
  }

  boolean owes(Policy policy, Key key) {
    return !isEmpty() && find(policy, key) != null;
  }

  /// An answer that lacks this node's debts would make it forget them, so it is not copied.
  @Override
  public void heard(Policy policy, Key key, List<RemoteStore.Count> counts, long lockedNanos) {
    if (!owes(policy, key)) {
      mirror.adopt(policy, key, counts, lockedNanos);
    }
  }

  @Override
  public void settled(Charge charge, long cost, long lockedNanos) {
    if (cost != charge.cost()) {
      mirror.settle(charge, cost);
    }
    if (!owes(charge.policy(), charge.key())) {
      mirror.lock(charge, lockedNanos);
    }
  }

  /// Decides a stage in the local store. A charge that is later forgiven is reset in `front`.
  synchronized void charge(List<Charge> charges, Settler front) {
    List<Boolean> wereLocked = charges.stream().map(this::isLocked).toList();
    local.charge(charges);
    for (int i = 0; i < charges.size(); i++) {
      Charge charge = charges.get(i);
      noteLockout(charge, wereLocked.get(i));
      if (charge.taken()) {
        change(
            charge.policy(),
            charge.key(),
            debts -> {
              KeyDebts.Used sum = debts.open();
              sum.units += charge.cost();
              charge.markTaken(new TakenHere(this, sum, front));
            });
      }
    }
  }

  /// Settles a charge that was taken locally, whether or not it has been paid since.
  private synchronized void settleOwn(
      Charge charge, long cost, boolean awaited, KeyDebts.Used sum) {
    boolean wasLocked = isLocked(charge);
    local.settle(charge, cost, awaited);
    noteLockout(charge, wasLocked);
    if (sum.sent == null) {
      sum.units += cost - charge.cost();
    } else {
      change(charge.policy(), charge.key(), debts -> debts.addSettlement(charge, cost, false, sum));
    }
  }

  /// Settles in the local store a charge that the remote one took, and now cannot hear of.
  synchronized void settleLocally(Charge charge, long cost) {
    boolean wasLocked = isLocked(charge);
    mirror.settle(charge, cost);
    noteLockout(charge, wasLocked);
    // The copy could not tell this charge from a failed one, and may have locked the key for it.
    KeyDebts debts = find(charge.policy(), charge.key());
    if (cost == 0 && debts != null && debts.dropLockout()) {
      mirror.lock(charge, 0);
    }
  }

  synchronized void oweSettlement(Charge charge, long cost, boolean awaited) {
    change(
        charge.policy(), charge.key(), debts -> debts.addSettlement(charge, cost, awaited, null));
  }

  /// Owes all that is known of a key, if that is from before the remote store lost its data.
  synchronized void restore(Policy policy, Key key, long lostAt) {
    if (mirror.outlivedLoss(policy, key, lostAt)) {
      change(policy, key, debts -> debts.open().restores = true);
    }
  }

  private boolean isLocked(Charge charge) {
    return mirror.lockedNanos(charge.policy(), charge.key()) > 0;
  }

  private void noteLockout(Charge charge, boolean wasLocked) {
    if (!wasLocked && isLocked(charge)) {
      change(charge.policy(), charge.key(), debts -> debts.open().locked = true);
    }
  }

  /// A key's oldest debt, or null. Several threads may send it at once: its receipt sees to that.
  synchronized @Nullable Debt next(Policy policy, Key key) {
    KeyDebts debts = find(policy, key);
    if (debts == null) {
      return null;
    }
    long inDoubtSince = debts.entries.getFirst().inDoubtSince;
    if (inDoubtSince != 0 && local.now() - inDoubtSince > DOUBT_NANOS) {
      change(policy, key, all -> all.entries.removeFirst());
      return next(policy, key);
    }
    return debts.first(mirror);
  }

  synchronized void paid(Policy policy, Key key, Debt debt, long paidAt) {
    if (isFirst(find(policy, key), debt)) {
      change(policy, key, debts -> debts.entries.removeFirst().paidAt = paidAt);
    }
  }

  synchronized void mayBePaid(Policy policy, Key key, Debt debt) {
    KeyDebts debts = find(policy, key);
    if (debts != null && isFirst(debts, debt) && debts.entries.getFirst().inDoubtSince == 0) {
      debts.entries.getFirst().inDoubtSince = local.now();
    }
  }

  private static boolean isFirst(@Nullable KeyDebts debts, Debt debt) {
    return debts != null && debt.equals(debts.entries.getFirst().sent);
  }

  /// Drops a key's debts of one kind, and returns whether it had debts at all.
  synchronized boolean forget(Policy policy, Key key, Class<? extends KeyDebts.Entry> kind) {
    boolean owed = owes(policy, key);
    if (owed) {
      change(policy, key, debts -> debts.entries.removeIf(kind::isInstance));
    }
    return owed;
  }

  /// About so many keys whose turn it is, from all rules. It drops the debts that have lapsed.
  synchronized List<KeyDebts> nextKeys(int count) {
    List<KeyDebts> keys = new ArrayList<>();
    for (RuleDebts rule : rules.values()) {
      for (int i = Math.min(rule.keys.size(), Math.ceilDiv(count, rules.size())); i > 0; i--) {
        Map.Entry<Name, KeyDebts> first = rule.keys.firstEntry();
        rule.keys.putLast(first.getKey(), first.getValue());
        keys.add(first.getValue());
      }
    }
    for (KeyDebts debts : keys) {
      if (debts.hasLapsed(mirror)) {
        forget(debts.policy, debts.key, KeyDebts.Used.class);
      }
    }
    return keys;
  }

  private synchronized @Nullable KeyDebts find(Policy policy, Key key) {
    RuleDebts rule = rules.get(policy.rule());
    return rule == null ? null : rule.keys.get(new Name(policy, key));
  }

  /// Every change in size goes through here.
  private synchronized void change(Policy policy, Key key, Consumer<KeyDebts> change) {
    boolean wasEmpty = isEmpty();
    Name name = new Name(policy, key);
    RuleDebts rule = rules.computeIfAbsent(policy.rule(), _ -> new RuleDebts());
    KeyDebts debts = rule.keys.computeIfAbsent(name, _ -> new KeyDebts(policy, key));
    long before = debts.entries.isEmpty() ? 0 : debts.bytes();
    change.accept(debts);
    long growth = (debts.entries.isEmpty() ? 0 : debts.bytes()) - before;
    rule.bytes += growth;
    bytes += growth;
    if (debts.entries.isEmpty()) {
      rule.keys.remove(name);
      rules.values().removeIf(each -> each.keys.isEmpty());
    }
    if (wasEmpty && !isEmpty()) {
      overflowed = false;
      onFirstDebt.run();
    }
    while (growth > 0 && bytes > maxBytes) {
      evict();
    }
  }

  private void evict() {
    RuleDebts largest =
        Collections.max(rules.values(), Comparator.comparingLong(rule -> rule.bytes));
    KeyDebts oldest = largest.keys.firstEntry().getValue();
    forget(oldest.policy, oldest.key, KeyDebts.Entry.class);
    if (!overflowed) {
      overflowed = true;
      System.getLogger("dev.sluice")
          .log(
              Level.WARNING,
              "Sluice has no room to note all that it owes the shared store, which will miss some"
                  + " usage of rule %s. A larger max-memory gives more room"
                      .formatted(oldest.policy.rule()));
    }
  }
}
