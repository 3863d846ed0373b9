package dev.sluice.internal.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.store.Places.Busy;
import dev.sluice.internal.store.Places.Full;
import dev.sluice.internal.store.Places.Reservation;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Guard;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Stands in front of any store, and keeps an address from bringing a rule too many new keys.
///
/// A guarded charge reaches the store either with one of its address's [Places] reserved, or to be
/// taken only if its key has a count. If it has none, the store takes nothing of the stage, and the
/// stage is put again: with a place, or with the address standing in for the key.
///
/// In memory the question comes first, so a known key never needs its address. On a shared store
/// the reservation comes first, so a new key too takes one trip while its address has places.
public final class KeyGuard implements Store {
  private final Store store;
  private final boolean shared;
  private final Places places;

  /// Guards `store`, which is `local` itself or a shared store whose answers are copied there.
  public KeyGuard(Store store, boolean shared, MemoryStore local) {
    this.store = store;
    this.shared = shared;
    this.places = new Places(local);
  }

  @Override
  public void charge(Charge charge) {
    Guard guard = charge.guard();
    if (guard == null) {
      store.charge(charge);
    } else if (shared) {
      admit(List.of(charge));
    } else {
      guard.ask(true);
      store.charge(charge);
      if (guard.holdsBack()) {
        admit(List.of(charge));
      }
    }
  }

  @Override
  public void charge(List<Charge> charges) {
    boolean guarded = false;
    for (int i = 0; i < charges.size(); i++) {
      Guard guard = charges.get(i).guard();
      if (guard != null) {
        guard.ask(true);
        guarded = true;
      }
    }
    if ((guarded && shared) || !put(charges)) {
      admit(charges);
    }
  }

  /// Puts a stage to the store, and returns false if it was held back.
  private boolean put(List<Charge> charges) {
    store.charge(charges);
    for (int i = 0; i < charges.size(); i++) {
      if (charges.get(i).heldBack()) {
        return false;
      }
    }
    return true;
  }

  private void admit(List<Charge> charges) {
    List<Applicant> applicants = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      if (charge.guard() != null) {
        applicants.add(new Applicant(charge));
      }
    }
    for (boolean decided = false; !decided; ) {
      Busy busy = null;
      try {
        for (int i = 0; busy == null && i < applicants.size(); i++) {
          busy = applicants.get(i).prepare();
        }
        if (busy == null) {
          charges.forEach(Charge::clearAnswer);
          decided = put(charges);
        }
      } finally {
        applicants.forEach(Applicant::conclude);
      }
      // With no place reserved by now, so that two stages never wait for each other.
      if (busy != null) {
        busy.await();
      }
    }
  }

  /// A guarded charge, through the times that its stage is put.
  private final class Applicant {
    private final Charge charge;
    private final Guard guard;
    private final @Nullable Key address;
    private boolean knownNew;
    private @Nullable Reservation reservation;

    Applicant(Charge charge) {
      this.charge = charge;
      this.guard = requireNonNull(charge.guard());
      this.address = guard.address();
    }

    /// Makes the charge ready for the store, or returns what to wait for first.
    @Nullable Busy prepare() {
      knownNew |= guard.newKey();
      guard.ask(false);
      if (address == null || charge.addressStoodIn()) {
        return null;
      }
      switch (places.reserve(charge, address, guard.keysPerAddress(), knownNew)) {
        case Reservation place -> reservation = place;
        case Full _, Busy _ when !knownNew -> guard.ask(true);
        case Full _ -> charge.standIn(address);
        case Busy busy -> {
          return busy;
        }
      }
      return null;
    }

    void conclude() {
      if (reservation != null) {
        places.conclude(reservation, charge.taken() && guard.newKey());
        reservation = null;
      }
    }
  }

  /// Answers as a charge would, with the address standing in if it has no place for a new key.
  @Override
  public void look(Charge charge) {
    store.look(charge);
    Guard guard = charge.guard();
    Key address = guard != null && guard.newKey() ? guard.address() : null;
    if (guard != null
        && address != null
        && places.isFull(charge, address, guard.keysPerAddress())) {
      charge.standIn(address);
      charge.clearAnswer();
      store.look(charge);
    }
  }

  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    store.settle(charge, cost, awaited);
  }

  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    store.ban(policy, key, duration);
  }

  @Override
  public boolean reset(Policy policy, Key key) {
    return store.reset(policy, key);
  }

  @Override
  public void close() {
    store.close();
  }
}
