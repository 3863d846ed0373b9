package dev.sluice.redis;

import io.lettuce.core.cluster.SlotHash;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// Finds each call's shard, so that one which fails holds up no other. Lettuce follows redirects.
///
/// A shard is known by its first slot, which a failover leaves as it is.
final class Router implements AutoCloseable {
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final String NO_MASTER = "some slots have no master";

  private final Connector connector;
  private final Health health;
  private final IntFunction<Shard> newShard;
  private final Worker worker = new Worker("cluster", this::refresh);
  private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
  private volatile @Nullable Shard[] bySlot = new Shard[1];
  private volatile Failure noShard = new Failure(NO_MASTER, false);

  /// Waits briefly for the first connections, so that early requests are counted in Redis.
  Router(Connector connector, Health health, IntFunction<Shard> newShard) {
    this.connector = connector;
    this.health = health;
    this.newShard = newShard;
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

  CompletableFuture<Outcome> submit(Call call) {
    Shard shard = shardOf(call::slot);
    return shard != null
        ? shard.submit(call)
        : CompletableFuture.completedFuture(new Outcome.NotRun(noShard));
  }

  @Nullable Failure outage(IntSupplier slot) {
    Shard shard = shardOf(slot);
    return shard == null ? noShard : shard.outage();
  }

  long dataLostAt(IntSupplier slot) {
    Shard shard = shardOf(slot);
    return shard == null ? 0 : shard.dataLostAt();
  }

  /// A slot takes a hash to find, so only a cluster asks for it.
  private @Nullable Shard shardOf(IntSupplier slot) {
    @Nullable Shard[] table = bySlot;
    return table[table.length == 1 ? 0 : slot.getAsInt()];
  }

  private long refresh() {
    try {
      boolean inDoubt =
          shards.isEmpty() || shards.values().stream().anyMatch(shard -> shard.outage() != null);
      route(connector.slotsOfEachMaster(inDoubt), SlotHash.SLOT_COUNT);
      if (Arrays.asList(bySlot).contains(null)) {
        noShard = new Failure(NO_MASTER, false);
        health.failed(this, noShard);
      } else {
        health.recovered(this);
      }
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
      Shard shard = shards.computeIfAbsent(Collections.min(slots), newShard::apply);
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
