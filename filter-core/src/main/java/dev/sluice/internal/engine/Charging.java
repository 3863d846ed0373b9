package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.config.Configuration;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Puts the charges of one stage to their store, all or none, and counts the result.
final class Charging {
  private Charging() {}

  /// Returns the charge that decides what happens next: the refusal with the longest wait, or else
  /// the charge with the latest turn. It is null if the request may go on at once.
  ///
  /// @param client who would hold the waiting place
  static @Nullable RuleCharge put(List<RuleCharge> charges, Supplier<Key> client) {
    ActiveRule first = charges.getFirst().rule();
    limitDelays(charges, first.rulebook, client);
    if (charges.size() == 1) {
      first.store.charge(charges.getFirst().charge());
    } else {
      List<Charge> plain = new ArrayList<>(charges.size());
      charges.forEach(each -> plain.add(each.charge()));
      first.store.charge(plain);
    }
    RuleCharge refused = null;
    RuleCharge latest = null;
    for (int i = 0; i < charges.size(); i++) {
      RuleCharge each = charges.get(i);
      Charge charge = each.charge();
      if (!charge.allowed()) {
        refused = refused == null || charge.isTighterThan(refused.charge()) ? each : refused;
      } else if (charge.delayNanos() > (latest == null ? 0 : latest.charge().delayNanos())
          && !charge.policy().dryRun()) {
        latest = each;
      }
    }
    for (int i = 0; i < charges.size(); i++) {
      RuleCharge each = charges.get(i);
      first.rulebook.engine.monitor.decided(each.rule().tally, each.charge(), refused == null);
    }
    return refused != null ? refused : latest;
  }

  /// A turn cannot be given back, so only a client that can get a waiting place may take one.
  private static void limitDelays(
      List<RuleCharge> charges, Rulebook rulebook, Supplier<Key> client) {
    for (int i = 0; i < charges.size(); i++) {
      Charge charge = charges.get(i).charge();
      if (charge.policy().paces()) {
        boolean mayWait =
            charge.policy().dryRun()
                || rulebook.engine.waitingRoom.hasPlaceFor(
                    client, rulebook.configuration.maxWaiting());
        charge.limitDelay(mayWait ? Configuration.MAX_DELAY_NANOS : 0);
      }
    }
  }

  /// Waits for a charge's turn. If that fails, it returns false, the charge reads as refused, and
  /// the stage's charges are given back as far as they can be.
  static boolean await(RuleCharge latest, List<RuleCharge> charges, Key client) {
    Rulebook rulebook = latest.rule().rulebook;
    Charge charge = latest.charge();
    WaitingRoom.End end =
        rulebook.engine.waitingRoom.await(
            client, charge.delayNanos(), rulebook.configuration.maxWaiting());
    if (end == WaitingRoom.End.TURN) {
      return true;
    }
    charges.forEach(each -> each.charge().refund());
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
