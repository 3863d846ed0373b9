package dev.sluice.internal.store;

import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Puts a shared store in front of a local one, and applies each policy's answer to an outage. */
public final class FallbackStore implements Store {
  private final Store shared;
  private final MemoryStore local;

  public FallbackStore(Store shared, MemoryStore local) {
    this.shared = shared;
    this.local = local;
  }

  /** The store that the settings ask for: {@code local} itself, or a shared one in front of it. */
  public static Store open(StoreSettings settings, MemoryStore local) {
    if (!settings.shared()) {
      return local;
    }
    StoreProvider provider =
        Objects.requireNonNullElseGet(settings.provider(), () -> StoreProvider.of(settings.url()));
    return new FallbackStore(provider.open(settings), local);
  }

  @Override
  public void charge(List<Charge> charges) {
    try {
      shared.charge(charges);
      for (Charge charge : charges) {
        charge.markTaken(charge.taken() ? this : null);
      }
    } catch (StoreException e) {
      List<Charge> counted = new ArrayList<>();
      boolean allowed = true;
      for (Charge charge : charges) {
        if (countsLocally(charge, e)) {
          counted.add(charge);
        }
        allowed &= charge.allowed();
      }
      if (allowed) {
        local.charge(counted);
      }
    }
  }

  @Override
  public void look(Charge charge) {
    try {
      shared.look(charge);
    } catch (StoreException e) {
      if (countsLocally(charge, e)) {
        local.look(charge);
      }
    }
  }

  private boolean countsLocally(Charge charge, StoreException failure) {
    charge.clearAnswer();
    charge.markDecided(local.wall());
    charge.markTaken(null);
    charge.storeFailed(failure);
    if (charge.policy().onFailure() == OnStoreFailure.DENY) {
      charge.markUnavailable();
    }
    return charge.policy().onFailure() == OnStoreFailure.LOCAL;
  }

  /** The response has gone, so a failure can only be reported. The charge stays. */
  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    try {
      shared.settle(charge, cost, awaited);
    } catch (StoreException e) {
      charge.storeFailed(e);
    }
  }

  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    local.ban(policy, key, duration);
    shared.ban(policy, key, duration);
  }

  /** Throws if the shared store fails: whoever resets a key must know that it did not happen. */
  @Override
  public boolean reset(Policy policy, Key key) {
    boolean found = local.reset(policy, key);
    return shared.reset(policy, key) || found;
  }

  @Override
  public void close() {
    shared.close();
  }
}
