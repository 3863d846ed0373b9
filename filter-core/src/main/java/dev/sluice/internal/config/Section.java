package dev.sluice.internal.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings of one rule, or those with no prefix, by their proper names. */
final class Section {
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final Faults faults;

  Section(Faults faults) {
    this.faults = faults;
  }

  void put(String name, Setting setting) {
    settings.put(name, setting);
  }

  @Nullable Setting find(String name) {
    return settings.get(name);
  }

  Set<String> names() {
    return settings.keySet();
  }

  /** The setting's value. If it is wrong, the fault is noted and the fallback is returned. */
  <T> T read(String name, Function<String, T> parser, T fallback) {
    Setting setting = settings.get(name);
    if (setting == null) {
      return fallback;
    }
    try {
      return parser.apply(setting.value());
    } catch (IllegalArgumentException e) {
      faults.add(setting, e.getMessage());
      return fallback;
    }
  }

  /** Notes a fault against a setting or, if it was not written, against the section's first. */
  void fault(String name, String advice) {
    faults.add(settings.getOrDefault(name, settings.values().iterator().next()), advice);
  }

  /** The settings that were written among some, as a log may show them. */
  List<String> shown(List<String> names) {
    List<String> shown = new ArrayList<>();
    for (String name : names) {
      Setting setting = settings.get(name);
      if (setting != null) {
        shown.add(new Setting("", name, setting.value()).shown());
      }
    }
    return shown;
  }
}
