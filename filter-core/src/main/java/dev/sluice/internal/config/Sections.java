package dev.sluice.internal.config;

import dev.sluice.spi.Deployment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts settings, however they are spelled, into the general section and one for each rule. */
final class Sections {
  private static final Pattern PREFIX = Pattern.compile("(?i)^sluice\\s*+\\.");
  private static final Pattern RULE = Pattern.compile("(?is)rule\\s*+\\.([^.]*+)\\.(.*+)");
  private static final Pattern RULE_NAME = Pattern.compile("[a-z0-9_-]{1,64}");

  final Section general;
  private final Map<String, Section> rules = new LinkedHashMap<>();

  private final Faults faults;

  Sections(String unnamedRule, Deployment deployment, Faults faults) {
    this.faults = faults;
    this.general = new Section(unnamedRule, deployment, faults, null);
  }

  /** Adds one source's settings, over those of the sources before it. */
  void add(List<Setting> layer) {
    Map<String, String> beside = new HashMap<>();
    layer.forEach(s -> beside.put(Words.fold(unprefixed(s)), Values.clean(s.value())));
    Map<String, Setting> seen = new HashMap<>();
    for (Setting setting : layer) {
      try {
        add(setting, beside, seen);
      } catch (IllegalArgumentException e) {
        faults.add(setting, e.getMessage());
      }
    }
  }

  private void add(Setting written, Map<String, String> beside, Map<String, Setting> seen) {
    String name = Values.visible(unprefixed(written));
    Matcher ofRule = RULE.matcher(name);
    String rule = "";
    if (ofRule.matches()) {
      rule = ofRule.group(1).strip().toLowerCase(Locale.ROOT);
      name = ofRule.group(2);
      if (!RULE_NAME.matcher(rule).matches()) {
        throw new IllegalArgumentException(
            "a rule's name is 1 to 64 ASCII letters, digits, hyphens or underscores");
      }
    } else if (Words.fold(name).matches("(?s)rules?\\..*+")) {
      throw new IllegalArgumentException(
          "write a rule's setting as rule.<name>.<setting>, as in rule.api.limit");
    }
    List<String> names = rule.isEmpty() ? NameAdvice.UNPREFIXED : NameAdvice.OF_RULES;
    String proper = NameAdvice.proper(name, names);
    if (proper == null) {
      throw new IllegalArgumentException(NameAdvice.advice(name, names, beside));
    }
    Setting setting = written.withValue(meant(proper, written.value()));
    Setting earlier = seen.put(rule + " " + proper, setting);
    if (earlier != null && !earlier.value().equals(setting.value())) {
      throw new IllegalArgumentException(
          "it is also set at "
              + earlier.source()
              + "; keep one, with commas between the items of a list");
    }
    (rule.isEmpty()
            ? general
            : rules.computeIfAbsent(rule, r -> new Section(r, general.deployment, faults, general)))
        .put(proper, setting);
  }

  private String meant(String setting, String typed) {
    return switch (setting) {
      case "refusal.body" -> Values.expand(typed, general.deployment);
      // A condition fills in its own variables.
      case "when", "unless", "refund-unless" -> Values.visible(Values.clean(typed));
      default -> Values.meant(typed, general.deployment);
    };
  }

  /** Sets a general or inherited setting, and takes away each rule's own. */
  void force(Setting setting) {
    general.put(setting.name(), setting);
    rules.values().forEach(section -> section.written().remove(setting.name()));
  }

  /** Whether the settings with no prefix form a rule. */
  boolean hasUnnamedRule() {
    return !general.plans().isEmpty()
        || Settings.all().stream()
            .anyMatch(spec -> spec.level() == SettingSpec.Level.RULE && general.has(spec));
  }

  /** The sections that each form a rule. */
  List<Section> ofRules() {
    return Stream.concat(Stream.of(general).filter(_ -> hasUnnamedRule()), rules.values().stream())
        .toList();
  }

  /** Every value, under its setting's whole name. */
  Map<String, String> values() {
    Map<String, String> values = new HashMap<>();
    general.written().forEach((name, setting) -> values.put(name, setting.value()));
    rules.forEach((rule, section) ->
        section.written().forEach((name, it) -> values.put(rule + " " + name, it.value())));
    return values;
  }

  private static String unprefixed(Setting setting) {
    return PREFIX.matcher(Values.plainSpaces(setting.name())).replaceFirst("");
  }
}
