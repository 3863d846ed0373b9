package dev.sluice.internal.engine;

import dev.sluice.Decision;
import dev.sluice.RateLimits;
import dev.sluice.Usage;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.net.Proxies;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.AtOnce;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.Plans;
import dev.sluice.internal.store.Text;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Charges, looks at, bans and resets keys by their plain values, with no request.
class AppLimits implements RateLimits {
  private final Supplier<List<Rulebook>> rulebooks;
  private final Function<Plans, Allowance> choice;

  AppLimits(Supplier<List<Rulebook>> rulebooks) {
    this(rulebooks, Plans::plain);
  }

  private AppLimits(Supplier<List<Rulebook>> rulebooks, Function<Plans, Allowance> choice) {
    this.rulebooks = rulebooks;
    this.choice = choice;
  }

  @Override
  public final RateLimits onPlan(String plan) {
    return new AppLimits(rulebooks, plans -> plans.named(plan.strip()));
  }

  @Override
  public final RateLimits withLimits(String limits) {
    return new AppLimits(rulebooks, plans -> plans.reader().read(limits.strip()));
  }

  /// The allowance that applies to the caller.
  Allowance allowanceOf(ActiveRule rule) {
    return choice.apply(rule.plans);
  }

  /// Takes a charge, and waits for its turn. With no request to end, it holds no place in flight.
  Decision take(ActiveRule rule, Allowance allowance, Key key, long cost) {
    RuleCharge each = rule.charge(allowance, key, cost, null);
    RuleCharge deciding = Charging.put(each);
    each.leave();
    return awaitTurn(each, deciding != null);
  }

  static Decision awaitTurn(RuleCharge each, boolean decides) {
    if (decides && each.charge.allowed()) {
      Charging.await(each, each);
    }
    return each.charge;
  }

  @Override
  public final Decision charge(String name, long cost, String... values) {
    ActiveRule rule = find(name);
    Allowance allowance = allowanceOf(rule);
    Key key = rule.keysOf(values).getFirst();
    return allowance.isUnlimited()
        ? new Charge(allowance.policy(), key, Charge.checkCost(cost))
        : take(rule, allowance, key, Charge.checkCost(cost));
  }

  /// Of the keys that the values may mean, it tells of the one that has least left.
  @Override
  public final Decision look(String name, String... values) {
    ActiveRule rule = find(name);
    Allowance allowance = allowanceOf(rule);
    return rule.keysOf(values).stream()
        .map(key -> rule.charge(allowance, key, 1, null).look())
        .reduce((tightest, next) -> next.isTighterThan(tightest) ? next : tightest)
        .orElseThrow();
  }

  /// Of the keys that the values may mean, it tells of the first that has used anything.
  @Override
  public final List<Usage> usage(String name, String... values) {
    ActiveRule rule = find(name);
    Allowance allowance = allowanceOf(rule);
    List<Usage> usage = List.of();
    for (Key key : rule.keysOf(values)) {
      usage = usage(rule, allowance, key);
      if (usage.stream().anyMatch(each -> each.used() > 0)) {
        break;
      }
    }
    return usage;
  }

  private static List<Usage> usage(ActiveRule rule, Allowance allowance, Key key) {
    List<Usage> usage = new ArrayList<>();
    if (allowance.timed()) {
      usage.addAll(rule.store.usage(allowance.policy(), key));
    }
    AtOnce atOnce = allowance.atOnce();
    if (atOnce != null) {
      long used = rule.charge(allowance, key, 1, null).inFlightNow();
      usage.add(
          new Usage(
              atOnce.text(),
              atOnce.count(),
              used,
              Math.max(0, atOnce.count() - used),
              Duration.ZERO));
    }
    return List.copyOf(usage);
  }

  @Override
  public final boolean reset(String name, String... values) {
    ActiveRule rule = find(name);
    List<Key> keys = rule.keysOf(values);
    boolean cleared = false;
    for (Policy policy : policiesOf(rule)) {
      for (Key key : keys) {
        cleared |= rule.store.reset(policy, key);
      }
    }
    log(rule, "reset " + shown(keys) + (cleared ? "" : ", which had no count of its own"));
    return cleared;
  }

  @Override
  public final void ban(String name, Duration duration, String... values) {
    ActiveRule rule = find(name);
    Keys parts = rule.rule.counting().keys();
    if (parts.combined() && values.length != parts.parts().size()) {
      throw new IllegalArgumentException(
          "rule " + rule.name + " counts by " + parts + "; give every part of the key to ban");
    }
    if (Stream.of(values).anyMatch(value -> isRange(value.strip(), rule))) {
      throw new IllegalArgumentException(
          "a ban is for one client; to block a range, add a rule with when = ip is <range> and limit = 0");
    }
    // A rule's plans share each key's lockout, so any of them will do.
    Policy policy = policiesOf(rule).iterator().next();
    long nanos = policy.checkBan(duration);
    List<Key> keys = rule.keysOf(values);
    keys.forEach(key -> rule.store.ban(policy, key, duration));
    log(rule, "banned " + shown(keys) + " for " + Durations.format(nanos));
  }

  /// Whether a text is an address range that holds more than one client.
  private static boolean isRange(String text, ActiveRule rule) {
    Proxies proxies = rule.rulebook.configuration.proxies;
    int slash = text.indexOf('/');
    return slash > 0
        && proxies.keyOf(text) != null
        && Integer.parseInt(text.substring(slash + 1))
            < (text.contains(":") ? proxies.ipv6Prefix() : proxies.ipv4Prefix());
  }

  /// A policy for each set of counters that a key of the rule may have.
  private Collection<Policy> policiesOf(ActiveRule rule) {
    Map<List<String>, Policy> byCounters = new LinkedHashMap<>();
    Stream.of(
            rule.plans.all().values().stream(),
            Stream.of(allowanceOf(rule)),
            rule.plans.ownLimits() == null
                ? Stream.<Allowance>of()
                : rule.rulebook.ownLimits.recentOf(rule.name))
        .flatMap(each -> each)
        .filter(Allowance::timed)
        .forEach(it ->
            byCounters.putIfAbsent(
                it.timedLimits().stream().map(Limit::counter).toList(), it.policy()));
    // With no limit over time in sight, any will do to reach the key's lockout.
    return byCounters.isEmpty()
        ? List.of(rule.plans.reader().read("1/s").policy())
        : byCounters.values();
  }

  /// A value is shown as a user's name only if it cannot be another kind of key, such as a token.
  private static String shown(List<Key> keys) {
    return keys.reversed().stream()
        .filter(key -> !key.kind().equals(Key.USER) && !key.kind().equals(Key.GLOBAL))
        .findFirst()
        .orElse(keys.getFirst())
        .shown();
  }

  private static void log(ActiveRule rule, String what) {
    rule.monitor.log().info("rule " + rule.name + ": " + what);
  }

  final ActiveRule find(String name) {
    String folded = name.strip().toLowerCase(Locale.ROOT);
    List<Rulebook> all = rulebooks.get();
    for (Rulebook rulebook : all) {
      ActiveRule rule = rulebook.named(folded);
      if (rule != null) {
        return rule;
      }
    }
    List<String> names =
        all.stream()
            .flatMap(it -> it.all().stream())
            .map(it -> it.name)
            .distinct()
            .limit(20)
            .toList();
    throw new IllegalArgumentException(
        "no rule is named " + Text.printable(name, 100) + "; the rules are " + names);
  }
}
