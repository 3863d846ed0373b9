package dev.sluice.internal.http;

import static java.util.Objects.requireNonNull;

import dev.sluice.Decision;
import dev.sluice.RateLimits;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.store.Text;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Charges, looks at and resets keys by their plain values, with no request. */
public class AppLimits implements RateLimits {
  /** A rule, and the gate that has it. */
  record Found(Gate gate, Rule rule) {
    List<Key> keys(String... values) {
      return rule.keys().given(List.of(values), gate.configuration().proxies());
    }

    RuleCharge charge(Policy policy, Key key, long cost) {
      return new RuleCharge(gate, rule, gate.monitor().tally(rule.name()), policy, key, cost);
    }

    /** Of the keys that the values may mean, the one that has least left. */
    Charge look(Policy policy, String... values) {
      RuleCharge tightest = null;
      for (Key key : keys(values)) {
        RuleCharge look = charge(policy, key, 1);
        gate.site().store().look(look.it);
        tightest = look.isTighterThan(tightest) ? look : tightest;
      }
      return requireNonNull(tightest).it;
    }
  }

  private final Supplier<List<Gate>> gates;

  public AppLimits(Supplier<List<Gate>> gates) {
    this.gates = gates;
  }

  @Override
  public Decision charge(String rule, long cost, String... key) {
    Found found = find(rule);
    RuleCharge charge =
        found.charge(found.rule.plans().plain(), found.keys(key).get(0), Charge.checkCost(cost));
    found.gate.settle(List.of(charge), found.gate.site().store(), null, null);
    return charge.it;
  }

  @Override
  public Decision look(String rule, String... key) {
    Found found = find(rule);
    return found.look(found.rule.plans().plain(), key);
  }

  /** A look under each plan that has a limit; the plain limit's name is empty. */
  public final Map<String, Decision> lookByPlan(String rule, String... key) {
    Found found = find(rule);
    Map<String, Decision> looks = new LinkedHashMap<>();
    found
        .rule
        .plans()
        .limited()
        .forEach((plan, policy) -> looks.put(plan, found.look(policy, key)));
    return looks;
  }

  @Override
  public final void reset(String rule, String... key) {
    Found found = find(rule);
    for (Key meant : found.keys(key)) {
      for (Policy policy : found.rule.plans().limited().values()) {
        found.gate.site().store().reset(policy, meant);
      }
    }
  }

  final Found find(String name) {
    String folded = name.strip().toLowerCase(Locale.ROOT);
    List<Gate> all = gates.get();
    for (Gate gate : all) {
      Rule rule = gate.named(folded);
      if (rule != null) {
        return new Found(gate, rule);
      }
    }
    List<String> names =
        all.stream()
            .flatMap(gate -> gate.rules().stream())
            .map(Rule::name)
            .distinct()
            .limit(20)
            .toList();
    throw new IllegalArgumentException(
        "no rule is named " + Text.printable(name, 100) + "; the rules are " + names);
  }
}
