package dev.sluice.redis;

import dev.sluice.redis.Call.Action;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.StoreSettings;
import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps usage in Redis, on Redis's clock.
 *
 * <p>One server decides a stage in one atomic call. A cluster needs a call for each slot, so there
 * a refusal undoes the calls before it, and the calls after it only check.
 */
final class RedisStore implements Store {
  /** Far more than the rules and plans of one configuration; reloading them makes new ones. */
  private static final int MAX_POLICIES = 16_384;

  private final LongSupplier nodeClock;
  private final KeyNames names;
  private final Refusals refusals;
  private final Router router;
  private final Map<Policy, EncodedPolicy> terms = new ConcurrentHashMap<>();

  /** Tests may replace the server's clock, or remember no refusals. */
  RedisStore(
      StoreSettings settings,
      Connector connector,
      @Nullable LongSupplier serverClock,
      long rememberNanos) {
    nodeClock = Objects.requireNonNullElse(settings.clock(), RedisStore::systemNanos);
    names = new KeyNames(settings.namespace());
    refusals = new Refusals(rememberNanos);
    router = new Router(settings, connector, new StoreScript(serverClock), names);
  }

  private static long systemNanos() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }

  @Override
  public void charge(List<Charge> charges) {
    long now = nodeClock.getAsLong();
    List<Item> items = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      items.add(item(charge, now, false, charge.settledLater(), 0));
    }
    if (items.isEmpty() || refusals.recall(items, now)) {
      return;
    }
    long[] versions = refusals.versionsOf(items);
    if (decide(bySlot(items))) {
      for (Charge charge : charges) {
        charge.markTaken(charge.fits() ? this : null);
      }
    } else {
      refusals.remember(items, versions, now, nodeClock.getAsLong());
    }
  }

  /** Returns whether the stage is allowed. */
  private boolean decide(List<List<Item>> groups) {
    int taken = 0;
    try {
      while (taken < groups.size() && run(Action.CHARGE, groups.get(taken)).apply()) {
        taken++;
      }
    } catch (StoreException e) {
      undo(groups.subList(0, taken));
      throw e;
    }
    if (taken == groups.size()) {
      return true;
    }
    undo(groups.subList(0, taken));
    // The other rules may have longer waits, which Retry-After must cover.
    for (List<Item> group : groups.subList(taken + 1, groups.size())) {
      tryTo(Action.CHECK, group);
    }
    return false;
  }

  private void undo(List<List<Item>> groups) {
    for (List<Item> group : groups) {
      List<Item> taken = group.stream().filter(item -> item.charge.fits()).toList();
      if (!taken.isEmpty()) {
        tryTo(Action.UNDO, taken);
        taken.forEach(refusals::forget);
      }
    }
  }

  private void tryTo(Action action, List<Item> items) {
    try {
      run(action, items).apply();
    } catch (StoreException e) {
      // The verdict stands without this call, and a shard that fails must not hide a refusal.
    }
  }

  private List<List<Item>> bySlot(List<Item> items) {
    if (items.size() == 1 || router.spansSlots()) {
      return List.of(items);
    }
    Map<Integer, List<Item>> groups = new LinkedHashMap<>();
    for (Item item : items) {
      groups.computeIfAbsent(SlotHash.getSlot(item.tag), _ -> new ArrayList<>()).add(item);
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(RedisStore::harmIfUndone))
        .toList();
  }

  /** A global charge holds up everyone until it is undone, and a turn cannot always be undone. */
  private static int harmIfUndone(List<Item> group) {
    if (group.stream().anyMatch(item -> item.charge.key().kind().equals(Key.GLOBAL))) {
      return 2;
    }
    return group.stream().anyMatch(item -> item.charge.policy().paces()) ? 1 : 0;
  }

  @Override
  public void look(Charge charge) {
    run(Action.LOOK, item(charge, nodeClock.getAsLong(), false, charge.settledLater(), 0)).apply();
  }

  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    change(Action.SETTLE, charge, awaited, cost);
  }

  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    change(Action.BAN, new Charge(policy, key, 0), false, Micros.up(policy.checkBan(duration)));
  }

  @Override
  public boolean reset(Policy policy, Key key) {
    Charge look = Charge.forUsage(policy, key);
    change(Action.RESET, look, false, key.owner() == null ? Micros.up(policy.pardonNanos()) : 0);
    return look.foundAny();
  }

  /** Runs a call after which a remembered refusal of the key may be wrong. */
  private void change(Action action, Charge charge, boolean awaits, long amount) {
    Item item = item(charge, nodeClock.getAsLong(), action == Action.RESET, awaits, amount);
    try {
      run(action, item).apply();
    } finally {
      refusals.forget(item);
    }
  }

  private Reply run(Action action, Item item) {
    return run(action, List.of(item));
  }

  private Reply run(Action action, List<Item> items) {
    return switch (router.run(new Call(action, items))) {
      case Reply reply -> reply;
      case Outcome.NotRun(Failure failure) -> throw unavailable(failure);
      case Outcome.Unanswered(Failure failure, _) -> throw unavailable(failure);
    };
  }

  private static StoreException unavailable(Failure failure) {
    return new StoreException("Redis failed: " + failure.reason());
  }

  private Item item(Charge charge, long now, boolean pardons, boolean awaits, long amount) {
    EncodedPolicy known = terms.get(charge.policy());
    if (known == null || !known.holdAt(now)) {
      if (terms.size() >= MAX_POLICIES) {
        terms.clear();
      }
      known = new EncodedPolicy(charge.policy(), now);
      terms.put(charge.policy(), known);
    }
    return new Item(charge, known, names, pardons, awaits, amount);
  }

  @Override
  public void close() {
    router.close();
  }
}
