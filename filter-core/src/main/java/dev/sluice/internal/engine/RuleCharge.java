package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.AtOnce;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.Costs;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.ServerResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One rule's charge on one request, and the places in flight that it holds.
final class RuleCharge {
  final ActiveRule rule;
  final Allowance allowance;
  final Charge charge;

  /// Null for a charge that the application made outside a request.
  final @Nullable ClientRequest request;

  /// The next charge of its stage. Most stages have one, and so need no list.
  @Nullable RuleCharge next;

  private @Nullable List<InFlight.Place> places;

  RuleCharge(ActiveRule rule, Allowance allowance, Charge charge, @Nullable ClientRequest request) {
    this.rule = rule;
    this.allowance = allowance;
    this.charge = charge;
    this.request = request;
  }

  /// Takes a place in flight if the allowance asks for one, or else answers with a refusal.
  void enter() {
    AtOnce atOnce = allowance.atOnce();
    if (atOnce == null) {
      return;
    }
    // Inventing keys earns an address no more places than keys-per-address real ones would have.
    Key address = request != null && charge.guard() != null ? request.publicClient() : null;
    rule.stamp(charge);
    if (!take(new InFlight.Place(rule.name, charge.key()), atOnce.count())
        || (address != null
            && !take(
                new InFlight.Place(rule.name + " by address", address),
                atOnce.count() * rule.rule.keysPerAddress()))) {
      refuseAsFull(atOnce);
    }
  }

  private boolean take(InFlight.Place place, long most) {
    boolean entered = inFlight().enter(place, most);
    if (entered) {
      places = places == null ? List.of(place) : List.of(places.getFirst(), place);
    }
    return entered;
  }

  private void refuseAsFull(AtOnce atOnce) {
    long wait = atOnce.periodNanos();
    charge.answer(atOnce, 0, atOnce.count() == 0 ? Charge.NEVER : wait, wait, wait);
    leave();
  }

  void leave() {
    if (places != null) {
      places.forEach(inFlight()::leave);
      places = null;
    }
  }

  /// Who holds the waiting place.
  Key waiter() {
    return request == null ? charge.key() : request.client().key();
  }

  /// Answers the charge, and takes nothing.
  Charge look() {
    AtOnce atOnce = allowance.atOnce();
    rule.stamp(charge);
    if (atOnce != null && inFlightNow() >= atOnce.count()) {
      refuseAsFull(atOnce);
    } else if (allowance.timed()) {
      rule.store.look(charge);
    }
    return charge;
  }

  long inFlightNow() {
    return inFlight().count(new InFlight.Place(rule.name, charge.key()));
  }

  private InFlight inFlight() {
    return rule.rulebook.engine.store.inFlight;
  }

  boolean awaitsOutcome() {
    return places != null || (charge.taken() && (charge.settledLater() || rule.readsOutcome));
  }

  /// Whether the way that the request ended gives its cost back.
  boolean isRefunded(Outcome outcome, ServerResponse response, boolean wasFile) {
    ClientRequest ended = requireNonNull(request);
    ended.answeredWith(response);
    return (wasFile && rule.excludesAsFile(ended))
        || rule.rule.counting().settlement().refunds(outcome.status(), ended, rule.name);
  }

  /// Refunds, corrects or keeps the charge by how its request ended, and gives up its places.
  void settle(Outcome outcome, ServerResponse response, boolean wasFile) {
    ClientRequest ended = requireNonNull(request);
    Rule.Settlement settlement = rule.rule.counting().settlement();
    try {
      if (isRefunded(outcome, response, wasFile)) {
        charge.refund();
        return;
      }
      Extractor reported = settlement.finalCost();
      long cost = reported == null ? -1 : Costs.finalOf(reported, ended, rule.name);
      if (cost < 0) {
        charge.keep();
      } else {
        charge.settle(cost);
      }
    } finally {
      leave();
    }
  }
}
