package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.Decision;
import dev.sluice.RateLimits;
import dev.sluice.internal.store.Text;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Charges, looks at and resets keys by their plain values, with no request.
class AppLimits implements RateLimits {
  private final Supplier<List<Rulebook>> rulebooks;

  AppLimits(Supplier<List<Rulebook>> rulebooks) {
    this.rulebooks = rulebooks;
  }

  /// The policy that applies to the caller, or null if none limits it.
  @Nullable Policy policyOf(ActiveRule rule) {
    return rule.rule.counting().plans().plain();
  }

  /// Puts a charge to the store, as [Charging#put] does.
  @Nullable RuleCharge put(RuleCharge each) {
    return Charging.put(List.of(each), () -> clientOf(each));
  }

  /// Who holds the waiting place for a charge.
  Key clientOf(RuleCharge each) {
    return each.charge().key();
  }

  @Override
  public final Decision charge(String name, long cost, String... key) {
    ActiveRule rule = find(name);
    Policy policy = policyOf(rule);
    RuleCharge each =
        rule.charge(orPlain(policy, rule), rule.keysOf(key).getFirst(), Charge.checkCost(cost));
    if (policy != null && put(each) != null && each.charge().allowed()) {
      Charging.await(each, List.of(each), clientOf(each));
    }
    return each.charge();
  }

  @Override
  public final Decision look(String name, String... key) {
    ActiveRule rule = find(name);
    Policy policy = policyOf(rule);
    return policy != null
        ? look(rule, policy, key)
        : rule.charge(orPlain(null, rule), rule.keysOf(key).getFirst(), 1).charge();
  }

  /// Of the keys that the values may mean, the one that has least left.
  static Charge look(ActiveRule rule, Policy policy, String... values) {
    Charge tightest = null;
    for (Key key : rule.keysOf(values)) {
      Charge look = rule.charge(policy, key, 1).charge();
      rule.store.look(look);
      tightest = look.isTighterThan(tightest) ? look : tightest;
    }
    return requireNonNull(tightest);
  }

  private static Policy orPlain(@Nullable Policy policy, ActiveRule rule) {
    return requireNonNullElse(policy, rule.rule.counting().plans().plain());
  }

  @Override
  public final void reset(String name, String... values) {
    ActiveRule rule = find(name);
    for (Key key : rule.keysOf(values)) {
      rule.rule.counting().plans().limited().values().forEach(it -> rule.store.reset(it, key));
    }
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
