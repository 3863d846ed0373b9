package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.rule.Allowance;
import dev.sluice.spi.Charge;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Takes the charges of one stage, all or none, and counts the result. A stage is given by its
/// first charge, which leads to the [next][RuleCharge#next].
final class Charging {
  private Charging() {}

  /// Returns the charge that decides what happens next: the refusal with the longest wait, or else
  /// the charge with the latest turn. It is null if the request may go on at once.
  static @Nullable RuleCharge put(RuleCharge first) {
    RuleCharge refused;
    boolean passed = false;
    try {
      take(first);
      refused = tightestRefusal(first);
      passed = refused == null;
    } finally {
      for (RuleCharge each = first; each != null && !passed; each = each.next) {
        each.leave();
      }
    }
    RuleCharge latest = null;
    for (RuleCharge each = first; each != null; each = each.next) {
      each.rule.monitor.decided(each.rule.tally, each.charge, passed, each.request);
      if (each.charge.delayNanos() > (latest == null ? 0 : latest.charge.delayNanos())
          && !each.charge.policy().dryRun()) {
        latest = each;
      }
    }
    return passed ? latest : refused;
  }

  /// Places in flight come first: they are easy to give back, and a refusal spares the store.
  private static void take(RuleCharge first) {
    boolean open = true;
    for (RuleCharge each = first; each != null; each = each.next) {
      each.enter();
      limitDelay(each);
      open &= each.charge.allowed();
    }
    if (open && first.next == null && isForStore(first)) {
      first.rule.store.charge(first.charge);
    } else if (open) {
      List<Charge> timed = new ArrayList<>(4);
      for (RuleCharge each = first; each != null; each = each.next) {
        if (isForStore(each)) {
          timed.add(each.charge);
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
  private static void limitDelay(RuleCharge each) {
    if (each.charge.policy().paces()) {
      Rulebook rulebook = each.rule.rulebook;
      boolean mayWait =
          each.charge.policy().dryRun()
              || rulebook.engine.waitingRoom.hasPlaceFor(
                  each::waiter, rulebook.configuration.maxWaiting());
      each.charge.limitDelay(mayWait ? Allowance.MAX_DELAY_NANOS : 0);
    }
  }

  private static @Nullable RuleCharge tightestRefusal(RuleCharge first) {
    RuleCharge refused = null;
    for (RuleCharge each = first; each != null; each = each.next) {
      if (!each.charge.allowed()
          && (refused == null || each.charge.isTighterThan(refused.charge))) {
        refused = each;
      }
    }
    return refused;
  }

  /// Waits for a charge's turn. If that fails, it returns false, the charge reads as refused, and
  /// the stage's charges are given back as far as they can be.
  static boolean await(RuleCharge first, RuleCharge latest) {
    Rulebook rulebook = latest.rule.rulebook;
    Charge charge = latest.charge;
    WaitingRoom.End end =
        rulebook.engine.waitingRoom.await(
            latest.waiter(), charge.delayNanos(), rulebook.configuration.maxWaiting());
    if (end == WaitingRoom.End.TURN) {
      return true;
    }
    for (RuleCharge each = first; each != null; each = each.next) {
      each.charge.refund();
    }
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
