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
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.Costs;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.Plans;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Limit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/// Builds one rule from its settings, and checks that they make sense together.
final class RuleReader {
  private RuleReader() {}

  /// Returns the rule, unless its limit is missing or wrong. Faults go to the section.
  static Optional<Rule> read(Section section) {
    section.parseAll();
    checkRefusal(section);
    Rule.Scope scope =
        new Rule.Scope(
            section.get(PATH),
            section.get(EXCLUDE),
            section.get(METHODS),
            section.get(EXEMPT),
            section.find(Settings.WHEN).orElse(null),
            section.find(Settings.UNLESS).orElse(null));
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
    Rule.Settlement settlement =
        new Rule.Settlement(
            section.get(REFUND),
            section.find(Settings.REFUND_UNLESS).orElse(null),
            section.find(Settings.FINAL_COST).orElse(null));
    Set<HeaderStyle> headers = section.get(HEADERS);
    Rule.RefusalFormat refusal = refusal(section);
    Optional<Rule.Counting> counting =
        plans(section).map(plans -> new Rule.Counting(keys, plans, costs, settlement));
    counting.ifPresent(it -> checkUse(section, it));
    return counting.map(it ->
        new Rule(
            section.rule, scope, it, section.get(Settings.KEYS_PER_ADDRESS), headers, refusal));
  }

  static Allowance.Reader readerOf(Section section) {
    return new Allowance.Reader(
        section.rule,
        section.find(ALGORITHM).orElse(null),
        section.get(SLICES),
        section.get(ZONE),
        section.get(LOCKOUT),
        section.get(MODE).equals("dry-run"),
        section.get(ON_STORE_FAILURE));
  }

  private static Optional<Plans> plans(Section section) {
    Map<String, Allowance> byName = new HashMap<>();
    for (String plan : section.plans()) {
      String setting = Section.PLAN_PREFIX + plan;
      section.find(setting, LIMIT).ifPresent(allowance -> byName.put(plan, allowance));
      if (!section.has(PLAN)) {
        section.fault(
            setting,
            "nothing chooses a plan; add plan = attribute:name, role:name or class:name to the rule");
      }
    }
    if (section.has(PLAN) && section.plans().isEmpty()) {
      section.fault("plan", "no plan has a limit; add one to the rule, as in limit.pro = 1000/min");
    }
    Extractor extractor = section.function(PLAN).or(() -> section.find(PLAN)).orElse(null);
    Extractor own =
        section
            .function(Settings.LIMIT_FROM)
            .or(() -> section.find(Settings.LIMIT_FROM))
            .orElse(null);
    if (!section.has(LIMIT)) {
      section.fault(
          "limit",
          "the rule has no limit; add one, as in limit = 100/min, with the same prefix. Of the settings with no prefix, named rules take only "
              + String.join(", ", Settings.names(it -> it.level() == SettingSpec.Level.INHERITED)));
    }
    return section
        .find(LIMIT)
        .map(plain -> new Plans(readerOf(section), plain, byName, extractor, own));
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
    if (section.has(Settings.REFUND_UNLESS) && counting.settlement().refunded().isEmpty()) {
      section.fault("refund-unless", "nothing is refunded; add the statuses, as in refund = 3xx");
    }
    Collection<Allowance> allowances = counting.plans().all().values();
    List<Limit> limits = allowances.stream().flatMap(it -> it.timedLimits().stream()).toList();
    boolean hasOwnLimits = counting.plans().ownLimits() != null;
    // A client's own limits are not known yet, and may be of any length.
    if (section.find(Settings.STORE).isEmpty()
        && (hasOwnLimits
            || limits.stream().anyMatch(it -> it.periodNanos() > TimeUnit.DAYS.toNanos(1)))) {
      section.fault(
          hasOwnLimits ? "limit-from" : "limit",
          "a restart would renew a limit longer than a day; set store = file:<folder> or a Redis URL to keep the counts, or store = memory to accept that");
    }
    // They may be of any kind too, and one line must be enough to shut or open a rule.
    if (hasOwnLimits || allowances.stream().allMatch(it -> it.isUnlimited() || it.refusesAll())) {
      return;
    }
    if (section.has(SLICES) && limits.stream().allMatch(limit -> limit.sliceNanos() == 0)) {
      section.fault("slices", "only a sliding window has slices; leave the setting out");
    }
    for (SettingSpec<?> spec : List.of(LOCKOUT, REFUND, Settings.FINAL_COST)) {
      if (limits.isEmpty()
          && section.has(spec)
          && section.plans().size() == allowances.size() - 1) {
        section.fault(spec.name(), "this needs a limit over time; add one, as in limit = 100/min");
      }
    }
    if (!counting.settlement().refunded().isEmpty()
        && !limits.isEmpty()
        && limits.stream().allMatch(limit -> limit.algorithm() == Algorithm.LEAKY_BUCKET)) {
      section.fault(
          "refund",
          "a leaky bucket's turn is never refunded; leave the setting out, or use another algorithm");
    }
    long dearest = counting.costs().highestFixed();
    if (allowances.stream()
        .allMatch(it -> it.timedLimits().stream().anyMatch(limit -> limit.capacity() < dearest))) {
      section.fault(
          "cost",
          "a cost of " + dearest + " can never fit; lower it, or raise the limit or its burst");
    }
  }
}
