package dev.sluice.internal.config;

import dev.sluice.Algorithm;
import dev.sluice.Request;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.rule.Costs;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.PathPattern;
import dev.sluice.internal.rule.Plans;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.Scope;
import dev.sluice.internal.rule.Source;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one rule from its settings, and checks that they make sense together. */
final class RuleReader {
  private static final List<Algorithm> SCHEMES =
      List.of(Algorithm.SLIDING_WINDOW, Algorithm.TOKEN_BUCKET, Algorithm.LEAKY_BUCKET);

  private final String name;
  private final Section section;
  private final RuleDefaults settings;
  private final List<PathPattern> paths;
  private final Keys keys;
  private final @Nullable Algorithm algorithm;
  private final int slices;
  private final long lockoutNanos;

  private RuleReader(String name, Section section, RuleDefaults defaults) {
    this.name = name;
    this.section = section;
    this.settings = defaults.overriddenBy(section);
    this.paths = section.read("path", RuleSyntax::paths, List.of(PathPattern.ALL));
    this.keys = readKeys();
    this.algorithm =
        section
            .read(
                "algorithm",
                text -> Optional.of(Words.constant(text, SCHEMES)),
                Optional.<Algorithm>empty())
            .orElse(null);
    this.slices =
        section.read(
            "slices", text -> Words.number(text, 1, Limit.MAX_SLICES), Limit.DEFAULT_SLICES);
    this.lockoutNanos = section.read("lockout", RuleReader::lockout, 0L);
  }

  /** Returns the rule, unless its limit is missing or wrong. Faults go to the section. */
  static Optional<Rule> read(String name, Section section, RuleDefaults defaults) {
    return new RuleReader(name, section, defaults).read();
  }

  private Optional<Rule> read() {
    Scope scope =
        new Scope(
            paths,
            section.read("exclude", RuleSyntax::patterns, List.of()),
            section.read("methods", RuleSyntax::methods, Set.of()),
            settings.exempt());
    Costs costs = readCosts();
    BitSet refunded = section.read("refund", RuleSyntax::statuses, new BitSet());
    return readPlans()
        .map(plans -> {
          checkUse(plans, costs, refunded);
          return new Rule(
              scope, keys, costs, plans, refunded, settings.headers(), meaning(plans), functions());
        });
  }

  private Keys readKeys() {
    Source function = function("key");
    Keys fallback = new Keys(name, List.of(function != null ? function : Source.ADDRESS), false);
    return function != null
        ? fallback
        : section.read("key", text -> RuleSyntax.keys(text, name, paths), fallback);
  }

  private Costs readCosts() {
    Source function = function("cost");
    Costs fallback = new Costs(name, 1, Map.of(), function);
    return function != null
        ? fallback
        : section.read("cost", text -> RuleSyntax.costs(text, name), fallback);
  }

  private Optional<Plans> readPlans() {
    Map<String, Optional<Policy>> byName = new TreeMap<>();
    for (String setting : section.names()) {
      if (setting.startsWith(Names.PLAN_PREFIX)) {
        Optional<Policy> policy =
            section.read(
                setting,
                text ->
                    text.equalsIgnoreCase("unlimited")
                        ? Optional.empty()
                        : Optional.of(policy(text)),
                Optional.empty());
        byName.put(setting.substring(Names.PLAN_PREFIX.length()), policy);
        if (section.find("plan") == null) {
          section.fault(
              setting,
              "nothing chooses a plan; add plan = attribute:name, role:name or class:name to the rule");
        }
      }
    }
    if (section.find("plan") != null && byName.isEmpty()) {
      section.fault("plan", "no plan has a limit; add one to the rule, as in limit.pro = 1000/min");
    }
    if (section.find("limit") == null) {
      section.fault(
          "limit",
          "the rule has no limit; add one, as in limit = 100/min, with the same prefix. Of the settings with no prefix, named rules take only "
              + String.join(", ", Names.INHERITED));
    }
    Optional<Source> source =
        Optional.ofNullable(function("plan"))
            .or(() ->
                section.read(
                    "plan",
                    text -> Optional.of(RuleSyntax.plan(text, byName.keySet(), settings.loader())),
                    Optional.empty()));
    Optional<Policy> plain =
        section.read("limit", text -> Optional.of(policy(text)), Optional.empty());
    return plain.map(policy -> new Plans(policy, byName, source.orElse(null)));
  }

  private Policy policy(String limits) {
    List<Limit> meters = Limit.parse(limits, algorithm, slices, settings.zone());
    for (Limit meter : meters) {
      if (meter.algorithm() == Algorithm.LEAKY_BUCKET) {
        checkQueue(meter);
      }
    }
    return new Policy(name, meters, lockoutNanos, settings.dryRun(), settings.onFailure());
  }

  /** A waiting request holds a thread, so one key may hold only so many, for so long. */
  private void checkQueue(Limit bucket) {
    long places = keys.isGlobal() ? settings.maxWaiting() : settings.maxWaiting() / 2;
    if (bucket.capacity() - 1 > places) {
      throw new IllegalArgumentException(
          "a burst of "
              + bucket.capacity()
              + " lets one key take too many of the "
              + settings.maxWaiting()
              + " waiting places; write burst "
              + (places + 1)
              + " or less, or raise max-waiting");
    }
    if (bucket.longestDelayNanos() > Configuration.MAX_DELAY_NANOS) {
      throw new IllegalArgumentException(
          "with this burst a request could wait over a minute; write a smaller one, or use the token-bucket algorithm");
    }
  }

  private void checkUse(Plans plans, Costs costs, BitSet refunded) {
    Collection<Policy> policies = plans.limited().values();
    List<Limit> meters = policies.stream().flatMap(policy -> policy.limits().stream()).toList();
    if (section.find("slices") != null
        && meters.stream().allMatch(limit -> limit.sliceNanos() == 0)) {
      section.fault("slices", "only a sliding window has slices; leave the setting out");
    }
    if (!refunded.isEmpty()
        && meters.stream().allMatch(meter -> meter.algorithm() == Algorithm.LEAKY_BUCKET)) {
      section.fault(
          "refund",
          "a leaky bucket's turn is never refunded; leave the setting out, or use another algorithm");
    }
    long dearest = costs.highestFixed();
    if (plans.unlimited().isEmpty()
        && policies.stream()
            .allMatch(p -> p.limits().stream().anyMatch(m -> m.capacity() < dearest))) {
      section.fault(
          "cost",
          "a cost of " + dearest + " can never fit; lower it, or raise the limit or its burst");
    }
  }

  private String meaning(Plans plans) {
    List<String> parts = new ArrayList<>();
    plans
        .limited()
        .forEach((plan, policy) ->
            parts.add(
                (plan.isEmpty() ? "" : "plan " + plan + " ")
                    + policy.limits().stream()
                        .map(Limit::toString)
                        .collect(Collectors.joining(", "))));
    plans.unlimited().forEach(plan -> parts.add("plan " + plan + " unlimited"));
    parts.add("key " + keys);
    parts.addAll(section.shown(List.of("plan", "cost", "refund", "lockout")));
    if (slices != Limit.DEFAULT_SLICES) {
      parts.add("slices " + slices);
    }
    if (settings.dryRun()) {
      parts.add("dry run");
    }
    return String.join("; ", parts);
  }

  private List<String> functions() {
    return Stream.of("key", "plan", "cost")
        .map(this::code)
        .map(function -> function == null ? "" : function.getClass().getName())
        .toList();
  }

  private @Nullable Source function(String setting) {
    Function<Request, ?> function = code(setting);
    return function == null ? null : Source.function(function);
  }

  private @Nullable Function<Request, ?> code(String setting) {
    Setting found = section.find(setting);
    return found == null ? null : found.function();
  }

  private static long lockout(String text) {
    return text.isEmpty() || text.equalsIgnoreCase("none") ? 0 : Durations.parseNanos(text);
  }
}
