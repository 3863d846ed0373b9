package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.rule.Allowance;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Takes the charges of one stage, all or none, and counts the result.
final class Charging {
  private Charging() {}

  /// Returns the charge that decides what happens next: the refusal with the longest wait, or else
  /// the charge with the latest turn. It is null if the request may go on at once.
  ///
  /// @param client who would hold the waiting place
  static @Nullable RuleCharge put(List<RuleCharge> charges, Supplier<Key> client) {
    RuleCharge refused;
    boolean passed = false;
    try {
      take(charges, client);
      refused = tightestRefusal(charges);
      passed = refused == null;
    } finally {
      if (!passed) {
        charges.forEach(RuleCharge::leave);
      }
    }
    RuleCharge latest = null;
    for (int i = 0; i < charges.size(); i++) {
      RuleCharge each = charges.get(i);
      each.rule.rulebook.engine.monitor.decided(each.rule.tally, each.charge, passed, each.request);
      if (each.charge.delayNanos() > (latest == null ? 0 : latest.charge.delayNanos())
          && !each.charge.policy().dryRun()) {
        latest = each;
      }
    }
    return passed ? latest : refused;
  }

  /// Places in flight come first: they are easy to give back, and a refusal spares the store.
  private static void take(List<RuleCharge> charges, Supplier<Key> client) {
    boolean open = true;
    for (int i = 0; i < charges.size(); i++) {
      RuleCharge each = charges.get(i);
      each.enter();
      limitDelay(each, client);
      open &= each.charge.allowed();
    }
    RuleCharge first = charges.getFirst();
    if (open && charges.size() == 1 && isForStore(first)) {
      first.rule.store.charge(first.charge);
    } else if (open) {
      List<Charge> timed = new ArrayList<>(charges.size());
      for (int i = 0; i < charges.size(); i++) {
        if (isForStore(charges.get(i))) {
          timed.add(charges.get(i).charge);
        }
      }
      if (!timed.isEmpty()) {
        first.rule.store.charge(timed);
      }
    }
  }

  private static boolean isForStore(RuleCharge each) {
    return each.allowance.timed() && each.charge.fits();
  }

  /// A turn cannot be given back, so only a client that can get a waiting place may take one.
  private static void limitDelay(RuleCharge each, Supplier<Key> client) {
    if (each.charge.policy().paces()) {
      Rulebook rulebook = each.rule.rulebook;
      boolean mayWait =
          each.charge.policy().dryRun()
              || rulebook.engine.waitingRoom.hasPlaceFor(
                  client, rulebook.configuration.maxWaiting());
      each.charge.limitDelay(mayWait ? Allowance.MAX_DELAY_NANOS : 0);
    }
  }

  private static @Nullable RuleCharge tightestRefusal(List<RuleCharge> charges) {
    RuleCharge refused = null;
    for (int i = 0; i < charges.size(); i++) {
      RuleCharge each = charges.get(i);
      if (!each.charge.allowed()
          && (refused == null || each.charge.isTighterThan(refused.charge))) {
        refused = each;
      }
    }
    return refused;
  }

  /// Waits for a charge's turn. If that fails, it returns false, the charge reads as refused, and
  /// the stage's charges are given back as far as they can be.
  static boolean await(RuleCharge latest, List<RuleCharge> charges, Key client) {
    Rulebook rulebook = latest.rule.rulebook;
    Charge charge = latest.charge;
    WaitingRoom.End end =
        rulebook.engine.waitingRoom.await(
            client, charge.delayNanos(), rulebook.configuration.maxWaiting());
    if (end == WaitingRoom.End.TURN) {
      return true;
    }
    charges.forEach(each -> each.charge.refund());
    if (end == WaitingRoom.End.STOPPING) {
      charge.markUnavailable();
    } else {
      charge.answer(
          requireNonNull(charge.decidingLimit()),
          charge.remaining(),
          charge.delayNanos(),
          charge.resetNanos(),
          charge.nextNanos());
    }
    return false;
  }
}
