package dev.sluice.redis;

import dev.sluice.redis.Call.Action;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Debt;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.StoreSettings;
import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Keeps usage in Redis, on Redis's clock.
///
/// One server decides a stage in one atomic call. Shards need a call for each slot, so there a
/// refusal undoes the calls before it, and the calls after it only check.
final class RedisStore implements RemoteStore {
  /// Far more than the rules and plans of one configuration; reloading them makes new ones.
  private static final int MAX_POLICIES = 16_384;

  private final LongSupplier nodeClock;
  private final KeyNames names;
  private final RefusalCache refusals;
  private final StoreScript script;
  private final Router router;
  private final Map<Policy, EncodedPolicy> policies = new ConcurrentHashMap<>();

  /// Tests may replace the server's clock, or remember no refusals.
  RedisStore(
      StoreSettings settings,
      Connector connector,
      @Nullable LongSupplier serverClock,
      long rememberNanos) {
    nodeClock = Objects.requireNonNullElse(settings.clock(), RedisStore::systemNanos);
    names = new KeyNames(settings.namespace());
    refusals = new RefusalCache(rememberNanos);
    script = new StoreScript(serverClock);
    Health health = new Health(settings);
    router =
        new Router(
            connector,
            health,
            slot -> new Shard(connector, script, new Probe(names, slot, nodeClock), health));
  }

  private static long systemNanos() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }

  @Override
  public void listen(Listener listener) {
    script.listen(listener);
  }

  @Override
  public void charge(List<Charge> charges) {
    List<StoreException> failures = new ArrayList<>();
    charge(
        charges,
        (failed, mayTake) -> {
          // A refusal stands without the calls that failed.
          failures.addAll(mayTake ? failed.values() : List.of());
          return failed.isEmpty();
        });
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  @Override
  public void charge(List<Charge> charges, Fallback fallback) {
    long now = nodeClock.getAsLong();
    List<Item> items = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      items.add(item(charge, now, charge.settledLater(), false).withGuard());
    }
    if (items.isEmpty() || refusals.recall(items, now)) {
      fallback.decide(Map.of(), items.isEmpty());
      return;
    }
    long[] versions = refusals.versionsOf(items);
    Map<Charge, StoreException> failed = new LinkedHashMap<>();
    List<Answers> taken = new ArrayList<>(1);
    boolean allowed = true;
    for (List<Item> group : bySlot(items)) {
      try {
        // After a refusal the other rules may have longer waits, which Retry-After must cover.
        Answers answers = decide(allowed ? Action.CHARGE : Action.CHECK, group);
        answers.apply();
        taken.add(answers);
        allowed &= answers.allowed();
      } catch (StoreException e) {
        group.forEach(item -> failed.put(item.charge, e));
      }
    }
    if (!allowed && failed.isEmpty()) {
      undo(taken);
      refusals.remember(items, versions, now, nodeClock.getAsLong());
      fallback.decide(failed, false);
    } else if (fallback.decide(failed, allowed) && allowed) {
      for (Charge charge : charges) {
        if (charge.fits() && !failed.containsKey(charge)) {
          charge.markTaken(this);
        }
      }
    } else {
      undo(taken);
    }
  }

  /// A full Redis takes nothing, but can still refuse, and tell the node what to go on from.
  private Answers decide(Action action, List<Item> items) {
    Outcome outcome = router.submit(new Call(action, items)).join();
    if (outcome instanceof Outcome.NotRun(Failure failure)
        && failure.is("OOM")
        && router.submit(new Call(Action.READ, items)).join() instanceof Answers read
        && (action != Action.CHARGE || !read.allowed())) {
      return read;
    }
    return answers(outcome);
  }

  private void undo(List<Answers> taken) {
    for (Answers answers : taken) {
      Call undo = answers.undo();
      // If this fails, the verdict stands without it.
      if (!undo.items().isEmpty() && router.submit(undo).join() instanceof Answers after) {
        after.apply();
      }
      undo.items().forEach(refusals::forget);
    }
  }

  private Collection<List<Item>> bySlot(List<Item> items) {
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

  /// A global charge holds up everyone until it is undone, and a turn cannot always be undone.
  private static int harmIfUndone(List<Item> group) {
    if (group.stream().anyMatch(item -> item.key.kind().equals(Key.GLOBAL))) {
      return 2;
    }
    return group.stream().anyMatch(item -> item.charge.policy().paces()) ? 1 : 0;
  }

  @Override
  public void look(Charge charge) {
    decide(Action.LOOK, List.of(item(charge, charge.settledLater()).withGuard())).apply();
  }

  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    change(Action.SETTLE, item(charge, awaited).withAmount(cost));
  }

  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    long micros = Micros.up(policy.checkBan(duration));
    change(Action.BAN, item(new Charge(policy, key, 0), false).withAmount(micros));
  }

  @Override
  public boolean reset(Policy policy, Key key) {
    Charge look = Charge.forUsage(policy, key);
    long pardon = key.owner() == null ? Micros.up(policy.pardonNanos()) : 0;
    change(Action.RESET, item(look, nodeClock.getAsLong(), false, true).withAmount(pardon)).apply();
    return look.foundAny();
  }

  /// Runs a call after which a remembered refusal of the key may be wrong.
  private Answers change(Action action, Item item) {
    Outcome outcome = router.submit(new Call(action, List.of(item))).join();
    refusals.forget(item);
    return answers(outcome);
  }

  @Override
  public CompletableFuture<Long> pay(Debt debt) {
    Item item =
        switch (debt) {
          case Debt.Used used ->
              item(new Charge(used.policy(), used.key(), 0), false)
                  .withAmount(Micros.up(used.lockedNanos()));
          case Debt.Settlement owed -> item(owed.charge(), owed.awaited()).withAmount(owed.cost());
        };
    Action action = debt instanceof Debt.Used ? Action.ADD : Action.SETTLE;
    return router
        .submit(new Call(action, List.of(item), debt))
        .thenApply(outcome -> {
          refusals.forget(item);
          return answers(outcome).time();
        });
  }

  @Override
  public @Nullable StoreException outage(Policy policy, Key key) {
    Failure failure = router.outage(() -> slotOf(policy, key));
    return failure == null ? null : new StoreException(message(failure));
  }

  @Override
  public long dataLostAt(Policy policy, Key key) {
    return router.dataLostAt(() -> slotOf(policy, key));
  }

  private int slotOf(Policy policy, Key key) {
    return SlotHash.getSlot(Item.tagOf(policy, key));
  }

  private static Answers answers(Outcome outcome) {
    return switch (outcome) {
      case Answers answers -> answers;
      case Outcome.NotRun(Failure failure) -> throw new StoreException(message(failure));
      case Outcome.Unanswered(Failure failure, CompletableFuture<?> notRun) ->
          throw new StoreException(message(failure), notRun);
    };
  }

  private static String message(Failure failure) {
    return "Redis failed: " + failure.reason();
  }

  private Item item(Charge charge, boolean awaits) {
    return item(charge, nodeClock.getAsLong(), awaits, false);
  }

  private Item item(Charge charge, long now, boolean awaits, boolean pardons) {
    EncodedPolicy known = policies.get(charge.policy());
    if (known == null || !known.holdAt(now)) {
      if (policies.size() >= MAX_POLICIES) {
        policies.clear();
      }
      known = new EncodedPolicy(charge.policy(), now);
      policies.put(charge.policy(), known);
    }
    return new Item(charge, charge.key(), known, names, awaits, pardons);
  }

  @Override
  public void close() {
    router.close();
  }
}
