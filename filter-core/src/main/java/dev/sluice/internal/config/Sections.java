package dev.sluice.internal.config;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts settings, however they are spelled, into the general section and one for each rule. */
final class Sections {
  private static final Pattern PREFIX = Pattern.compile("(?i)^sluice\\s*+\\.");
  private static final Pattern RULE = Pattern.compile("(?is)rule\\s*+\\.([^.]*+)\\.(.*+)");
  private static final Pattern RULE_NAME = Pattern.compile("[a-z0-9_-]{1,64}");

  final Section general;
  final Map<String, Section> rules = new LinkedHashMap<>();

  private final Faults faults;

  Sections(Faults faults) {
    this.faults = faults;
    this.general = new Section(faults);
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
    List<String> names = rule.isEmpty() ? Names.UNPREFIXED : Names.OF_RULES;
    String proper = Names.proper(name, names);
    if (proper == null) {
      throw new IllegalArgumentException(Names.advice(name, names, beside));
    }
    boolean verbatim = proper.equals("refusal.body");
    Setting setting =
        written.withValue(
            verbatim ? Values.expand(written.value()) : Values.meant(written.value()));
    Setting earlier = seen.put(rule + " " + proper, setting);
    if (earlier != null && !earlier.value().equals(setting.value())) {
      throw new IllegalArgumentException(
          "it is also set at "
              + earlier.source()
              + "; keep one, with commas between the items of a list");
    }
    (rule.isEmpty() ? general : rules.computeIfAbsent(rule, r -> new Section(faults)))
        .put(proper, setting);
  }

  /** Whether the settings with no prefix form a rule. */
  boolean hasUnnamedRule() {
    return general.names().stream()
        .anyMatch(name -> Names.OF_ONE_RULE.contains(name) || name.startsWith(Names.PLAN_PREFIX));
  }

  private static String unprefixed(Setting setting) {
    return PREFIX.matcher(Values.plainSpaces(setting.name())).replaceFirst("");
  }
}
