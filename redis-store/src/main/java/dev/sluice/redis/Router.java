package dev.sluice.redis;

import dev.sluice.spi.StoreSettings;
import io.lettuce.core.cluster.SlotHash;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Finds each call's shard, so that one which fails holds up no other. Lettuce follows redirects.
///
/// A shard is known by its first slot, which a failover leaves as it is.
final class Router implements AutoCloseable {
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Connector connector;
  private final StoreScript script;
  private final KeyNames names;
  private final Health health;
  private final Worker worker = new Worker("cluster", this::refresh);
  private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
  private volatile @Nullable Shard[] bySlot = new Shard[1];
  private volatile Failure noShard = new Failure("no master has this key's slot", false);

  /// Waits briefly for the first connections, so that early requests are counted in Redis.
  Router(StoreSettings settings, Connector connector, StoreScript script, KeyNames names) {
    this.connector = connector;
    this.script = script;
    this.names = names;
    this.health = new Health(settings);
    if (connector.isCluster()) {
      worker.start();
      worker.awaitFirstRound();
    } else {
      route(List.of(List.of(0)), 1);
    }
  }

  /// Whether one call may have keys of several slots.
  boolean spansSlots() {
    Shard first = bySlot[0];
    return first != null && first.spansSlots();
  }

  /// Waits for as long as Redis keeps answering. An interrupt is kept for later.
  Outcome run(Call call) {
    @Nullable Shard[] table = bySlot;
    Shard shard = table[table.length == 1 ? 0 : call.slot()];
    if (shard == null) {
      health.callFailed(this, noShard);
      return new Outcome.NotRun(noShard);
    }
    Outcome outcome = shard.submit(call).join();
    switch (outcome) {
      case Outcome.NotRun(Failure failure) -> shard.report(failure);
      case Outcome.Unanswered(Failure failure, _) -> shard.report(failure);
      case Reply _ -> {}
    }
    return outcome;
  }

  private long refresh() {
    try {
      boolean inDoubt = shards.isEmpty() || shards.values().stream().anyMatch(Shard::isDown);
      route(connector.slotsOfEachMaster(inDoubt), SlotHash.SLOT_COUNT);
      health.recovered(this);
    } catch (RuntimeException e) {
      // Shards that are known already speak for themselves.
      if (shards.isEmpty()) {
        noShard = Failure.of(e);
        health.failed(this, noShard);
      }
    }
    return REFRESH_NANOS;
  }

  private void route(List<List<Integer>> slotsOfEachMaster, int slotCount) {
    @Nullable Shard[] table = new Shard[slotCount];
    for (List<Integer> slots : slotsOfEachMaster) {
      Shard shard =
          shards.computeIfAbsent(
              Collections.min(slots), first -> new Shard(first, connector, script, names, health));
      slots.forEach(slot -> table[slot] = shard);
    }
    shards.values().forEach(Shard::awaitFirstAttempt);
    bySlot = table;
    List<Integer> firstSlots = slotsOfEachMaster.stream().map(Collections::min).toList();
    shards.forEach((first, shard) -> {
      if (!firstSlots.contains(first)) {
        shards.remove(first);
        shard.close();
      }
    });
  }

  @Override
  public void close() {
    health.close();
    worker.close();
    shards.values().forEach(Shard::close);
    shards.clear();
    connector.close();
  }
}
