package dev.sluice.internal.store;

import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Puts a remote store in front of a local one, and applies each policy's answer to an outage.
///
/// While the remote store answers, the [Mirror] copies its answers into the local one. While it
/// does not, the [Ledger] counts on from there, and the [Payer] hands that over afterwards.
public final class FallbackStore implements Store {
  /// The ledger may take this fraction of the local store's budget, besides it.
  private static final int LEDGER_SHARE = 4;

  private final RemoteStore remote;
  private final MemoryStore local;
  private final Payer payer;
  private final Ledger ledger;

  public FallbackStore(RemoteStore remote, MemoryStore local, long maxBytes) {
    this.remote = remote;
    this.local = local;
    this.payer = new Payer(remote, local, maxBytes / LEDGER_SHARE);
    this.ledger = payer.ledger();
    remote.listen(ledger);
  }

  /// The store that the settings ask for: `local` itself, or a remote one in front of it.
  public static Store open(StoreSettings settings, MemoryStore local) {
    if (!settings.shared()) {
      return local;
    }
    StoreProvider provider =
        Objects.requireNonNullElseGet(settings.provider(), () -> StoreProvider.of(settings.url()));
    return new FallbackStore(provider.open(settings), local, settings.maxBytes());
  }

  @Override
  public void charge(List<Charge> charges) {
    List<Charge> asked = new ArrayList<>(charges.size());
    Map<Charge, StoreException> away = new LinkedHashMap<>();
    for (Charge charge : charges) {
      StoreException failure = payer.catchUp(charge.policy(), charge.key());
      if (failure == null) {
        asked.add(charge);
      } else {
        away.put(charge, failure);
      }
    }
    remote.charge(
        asked,
        (failed, mayTake) -> {
          away.putAll(failed);
          return away.isEmpty() || fallBack(away, mayTake);
        });
    for (Charge charge : asked) {
      if (charge.taken() && !away.containsKey(charge)) {
        charge.markTaken(this);
      }
    }
  }

  private boolean fallBack(Map<Charge, StoreException> failed, boolean mayTake) {
    List<Charge> counted = new ArrayList<>();
    failed.forEach((charge, failure) -> {
      charge.clearAnswer();
      charge.markDecided(local.wall());
      charge.markTaken(null);
      charge.storeFailed(failure);
      if (charge.policy().onFailure() == OnStoreFailure.DENY) {
        charge.markUnavailable();
      } else if (charge.policy().onFailure() == OnStoreFailure.LOCAL) {
        counted.add(charge);
      }
    });
    if (mayTake && failed.keySet().stream().allMatch(Charge::allowed)) {
      ledger.charge(counted, this);
    } else {
      counted.forEach(local::look);
    }
    return failed.keySet().stream().allMatch(charge -> charge.allowed() && !charge.heldBack());
  }

  @Override
  public void look(Charge charge) {
    try {
      catchUp(charge.policy(), charge.key());
      remote.look(charge);
    } catch (StoreException e) {
      fallBack(Map.of(charge, e), false);
    }
  }

  /// The response has gone, so a failure is only reported, and the settlement is owed.
  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    Runnable owe = () -> ledger.oweSettlement(charge, cost, awaited);
    StoreException failure = payer.catchUp(charge.policy(), charge.key());
    if (failure != null) {
      ledger.settleLocally(charge, cost);
      owe.run();
      charge.storeFailed(failure);
      return;
    }
    try {
      remote.settle(charge, cost, awaited);
    } catch (StoreException e) {
      ledger.settleLocally(charge, cost);
      e.ifNotRun(owe);
      charge.storeFailed(e);
    }
  }

  /// Throws if the remote store fails, so that whoever bans a key knows that only this node did.
  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    try {
      catchUp(policy, key);
      remote.ban(policy, key, duration);
    } finally {
      local.ban(policy, key, duration);
    }
  }

  /// Throws if the remote store fails: whoever resets a key must know that it did not happen.
  @Override
  public boolean reset(Policy policy, Key key) {
    boolean owed = ledger.forget(policy, key, KeyDebts.Used.class);
    local.reset(policy, key);
    boolean found = remote.reset(policy, key);
    // Had that failed, the refunds would still be owed.
    ledger.forget(policy, key, KeyDebts.Entry.class);
    return found || owed;
  }

  private void catchUp(Policy policy, Key key) {
    StoreException failure = payer.catchUp(policy, key);
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    payer.close();
    remote.close();
  }
}
