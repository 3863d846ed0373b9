package dev.sluice.internal.config;

import static dev.sluice.internal.config.Settings.ALGORITHM;
import static dev.sluice.internal.config.Settings.COST;
import static dev.sluice.internal.config.Settings.ERROR_PAGE;
import static dev.sluice.internal.config.Settings.EXCLUDE;
import static dev.sluice.internal.config.Settings.EXEMPT;
import static dev.sluice.internal.config.Settings.HEADERS;
import static dev.sluice.internal.config.Settings.KEY;
import static dev.sluice.internal.config.Settings.LIMIT;
import static dev.sluice.internal.config.Settings.LOCKOUT;
import static dev.sluice.internal.config.Settings.METHODS;
import static dev.sluice.internal.config.Settings.MODE;
import static dev.sluice.internal.config.Settings.ON_STORE_FAILURE;
import static dev.sluice.internal.config.Settings.PATH;
import static dev.sluice.internal.config.Settings.PLAN;
import static dev.sluice.internal.config.Settings.REFUND;
import static dev.sluice.internal.config.Settings.REFUSAL_BODY;
import static dev.sluice.internal.config.Settings.REFUSAL_STATUS;
import static dev.sluice.internal.config.Settings.REFUSAL_TYPE;
import static dev.sluice.internal.config.Settings.SLICES;
import static dev.sluice.internal.config.Settings.ZONE;

import dev.sluice.Algorithm;
import dev.sluice.HeaderStyle;
import dev.sluice.OnStoreFailure;
import dev.sluice.internal.rule.Costs;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.Plans;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Builds one rule from its settings, and checks that they make sense together.
final class RuleReader {
  private RuleReader() {}

  /// Returns the rule, unless its limit is missing or wrong. Faults go to the section.
  static Optional<Rule> read(Section section) {
    section.parseAll();
    checkRefusal(section);
    Rule.Scope scope =
        new Rule.Scope(
            section.get(PATH), section.get(EXCLUDE), section.get(METHODS), section.get(EXEMPT));
    Keys keys =
        section
            .function(KEY)
            .map(code -> new Keys(List.of(code), false))
            .orElseGet(() -> section.get(KEY));
    Costs costs =
        section
            .function(COST)
            .map(code -> new Costs(1, 1, code))
            .orElseGet(() -> section.get(COST));
    BitSet refunded = section.get(REFUND);
    Set<HeaderStyle> headers = section.get(HEADERS);
    Rule.RefusalFormat refusal = refusal(section);
    Optional<Rule.Counting> counting =
        plans(section).map(plans -> new Rule.Counting(keys, plans, costs, refunded));
    counting.ifPresent(it -> checkUse(section, it));
    return counting.map(it ->
        new Rule(
            section.rule, scope, it, section.get(Settings.KEYS_PER_ADDRESS), headers, refusal));
  }

  /// Reads one plan's limits. It is empty for `unlimited`.
  static Optional<Policy> policy(String text, Section section) {
    Algorithm algorithm = section.find(ALGORITHM).orElse(null);
    int slices = section.get(SLICES);
    long lockout = section.get(LOCKOUT);
    boolean dryRun = section.get(MODE).equals("dry-run");
    OnStoreFailure onFailure = section.get(ON_STORE_FAILURE);
    if (text.equalsIgnoreCase("unlimited")) {
      return Optional.empty();
    }
    List<Limit> limits = Limit.parse(text, algorithm, slices, section.get(ZONE));
    if (limits.stream().anyMatch(it -> it.longestDelayNanos() > Configuration.MAX_DELAY_NANOS)) {
      throw new IllegalArgumentException(
          "with this burst a request could wait over a minute; write a smaller one, or use the token-bucket algorithm");
    }
    return Optional.of(new Policy(section.rule, limits, lockout, dryRun, onFailure));
  }

  private static Optional<Plans> plans(Section section) {
    Map<String, Optional<Policy>> byName = new HashMap<>();
    for (String plan : section.plans()) {
      String setting = Section.PLAN_PREFIX + plan;
      byName.put(plan, section.find(setting, LIMIT).orElse(Optional.empty()));
      if (!section.has(PLAN)) {
        section.fault(
            setting,
            "nothing chooses a plan; add plan = attribute:name, role:name or class:name to the rule");
      }
    }
    if (section.has(PLAN) && byName.isEmpty()) {
      section.fault("plan", "no plan has a limit; add one to the rule, as in limit.pro = 1000/min");
    }
    Extractor extractor = section.function(PLAN).or(() -> section.find(PLAN)).orElse(null);
    Optional<Optional<Policy>> plain = section.find(LIMIT);
    if (!section.has(LIMIT) || plain.filter(Optional::isEmpty).isPresent()) {
      section.fault(
          "limit",
          "the rule has no limit; add one, as in limit = 100/min, with the same prefix. Of the settings with no prefix, named rules take only "
              + String.join(", ", Settings.names(it -> it.level() == SettingSpec.Level.INHERITED)));
    }
    return plain.flatMap(it -> it).map(policy -> new Plans(policy, byName, extractor));
  }

  static void checkRefusal(Section section) {
    for (SettingSpec<?> wording : List.of(REFUSAL_BODY, REFUSAL_TYPE)) {
      if (section.has(wording) && section.has(ERROR_PAGE) && section.get(ERROR_PAGE)) {
        section.fault(
            wording.name(), "the error page writes the body; leave out this or refusal.error-page");
      }
    }
  }

  /// A rule's own body overrides an error page or a type that it only inherits.
  private static Rule.RefusalFormat refusal(Section section) {
    boolean worded = section.has(REFUSAL_BODY) || section.has(REFUSAL_TYPE);
    boolean ownBodyAlone = section.has(REFUSAL_BODY) && !section.has(REFUSAL_TYPE);
    return new Rule.RefusalFormat(
        section.get(REFUSAL_STATUS),
        section.find(REFUSAL_BODY),
        ownBodyAlone ? Optional.empty() : section.find(REFUSAL_TYPE),
        section.get(ERROR_PAGE) && !worded);
  }

  private static void checkUse(Section section, Rule.Counting counting) {
    Collection<Policy> policies = counting.plans().limited().values();
    List<Limit> limits = policies.stream().flatMap(policy -> policy.limits().stream()).toList();
    if (section.has(SLICES) && limits.stream().allMatch(limit -> limit.sliceNanos() == 0)) {
      section.fault("slices", "only a sliding window has slices; leave the setting out");
    }
    if (!counting.refunded().isEmpty()
        && limits.stream().allMatch(limit -> limit.algorithm() == Algorithm.LEAKY_BUCKET)) {
      section.fault(
          "refund",
          "a leaky bucket's turn is never refunded; leave the setting out, or use another algorithm");
    }
    long dearest = counting.costs().highestFixed();
    if (policies.size() > counting.plans().byName().size()
        && policies.stream()
            .allMatch(it -> it.limits().stream().anyMatch(l -> l.capacity() < dearest))) {
      section.fault(
          "cost",
          "a cost of " + dearest + " can never fit; lower it, or raise the limit or its burst");
    }
  }
}
