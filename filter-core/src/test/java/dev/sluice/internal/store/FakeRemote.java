package dev.sluice.internal.store;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Debt;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/// A memory store that can be away. It notes the debts that it is paid, and does not apply them.
final class FakeRemote implements RemoteStore {
  final Store counts = new MemoryStore(1 << 20, () -> 0);
  final List<Debt> paid = new CopyOnWriteArrayList<>();
  volatile boolean down;
  boolean closed;
  private Listener listener;

  @Override
  public void listen(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void charge(List<Charge> charges, Fallback fallback) {
    counts.charge(charges);
    charges.forEach(this::announce);
    fallback.decide(Map.of(), charges.stream().allMatch(Charge::allowed));
  }

  @Override
  public void charge(List<Charge> charges) {
    counts.charge(charges);
  }

  private void announce(Charge charge) {
    List<Count> now =
        counts.usage(charge.policy(), charge.key()).stream()
            .map(usage -> new Count(usage.used(), usage.resetAfter().toNanos()))
            .toList();
    listener.heard(charge.policy(), charge.key(), now, 0);
  }

  @Override
  public StoreException outage(Policy policy, Key key) {
    return down ? new StoreException("down") : null;
  }

  @Override
  public long dataLostAt(Policy policy, Key key) {
    return 0;
  }

  @Override
  public CompletableFuture<Long> pay(Debt debt) {
    paid.add(debt);
    return CompletableFuture.completedFuture(1L);
  }

  @Override
  public void look(Charge charge) {
    counts.look(charge);
  }

  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    counts.settle(charge, cost, awaited);
    listener.settled(charge, cost, 0);
  }

  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    counts.ban(policy, key, duration);
  }

  @Override
  public boolean reset(Policy policy, Key key) {
    if (down) {
      throw new StoreException("down");
    }
    return counts.reset(policy, key);
  }

  @Override
  public void close() {
    closed = true;
  }
}
