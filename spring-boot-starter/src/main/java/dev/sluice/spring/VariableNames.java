package dev.sluice.spring;

import dev.sluice.spi.SettingDescription;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Finds the property that an environment variable stands for. An underscore may be a dot or a
/// hyphen, so the names that exist decide: `SLUICE_RULE_PAID_API_FINAL_COST` is
/// `sluice.rule.paid-api.final-cost`.
final class VariableNames {
  private final List<SettingDescription> settings = SettingDescription.all();
  private final List<String> rules;

  /// Takes the names of rules as other sources spell them.
  VariableNames(List<String> rules) {
    this.rules = rules;
  }

  /// Returns null for a variable that is no setting, such as `SLUICE_HOME`.
  @Nullable String propertyOf(String variable) {
    List<String> words = List.of(variable.toLowerCase(Locale.ROOT).split("_", -1));
    if (words.size() < 2 || !words.getFirst().equals("sluice")) {
      return null;
    }
    boolean item = words.size() > 2 && words.getLast().matches("\\d{1,9}");
    List<String> name = words.subList(1, words.size() - (item ? 1 : 0));
    String found =
        name.getFirst().equals("rule") ? ofRule(name.subList(1, name.size())) : setting(name);
    return found == null ? null : "sluice." + found + (item ? "[" + words.getLast() + "]" : "");
  }

  private String ofRule(List<String> words) {
    for (int split = 1; split < words.size(); split++) {
      String setting = setting(words.subList(split, words.size()));
      // In RATE_LIMIT_LIMIT and RATE_LIMIT_PATH, the first LIMIT is a part of the rule's name.
      boolean laterSplit =
          words.get(split).equals("limit")
              && setting(words.subList(split + 1, words.size())) != null;
      if (setting != null && !laterSplit) {
        String rule = String.join("-", words.subList(0, split));
        return "rule."
            + rules.stream().filter(it -> same(it, rule)).findFirst().orElse(rule)
            + "."
            + setting;
      }
    }
    // It is mistyped, and Sluice will say so.
    return "rule." + String.join(".", words);
  }

  private @Nullable String setting(List<String> words) {
    String joined = String.join("-", words);
    return settings.stream()
        .map(SettingDescription::name)
        .filter(name -> same(name, joined))
        .findFirst()
        .orElse(joined.startsWith("limit-") ? joined.replaceFirst("-", ".") : null);
  }

  private static boolean same(String a, String b) {
    return a.replaceAll("[-_.]", "").equalsIgnoreCase(b.replaceAll("[-_.]", ""));
  }
}
