package dev.sluice.internal.config;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.rule.Extractor;
import dev.sluice.spi.Deployment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The settings of one rule, or those with no prefix, by their proper names. Each is parsed once. A
/// wrong value is noted as a fault, and counts as not written, so that reading can go on.
final class Section {
  static final String PLAN_PREFIX = "limit.";

  final String rule;
  final Deployment deployment;
  private final Faults faults;
  private final @Nullable Section general;
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final Map<String, Optional<?>> parsed = new HashMap<>();

  Section(String rule, Deployment deployment, Faults faults, @Nullable Section general) {
    this.rule = rule;
    this.deployment = deployment;
    this.faults = faults;
    this.general = general;
  }

  void put(String name, Setting setting) {
    settings.put(name, setting);
  }

  Map<String, Setting> written() {
    return settings;
  }

  boolean has(SettingSpec<?> spec) {
    return settings.containsKey(spec.name());
  }

  /// The names of the plans that have a limit here.
  List<String> plans() {
    return settings.keySet().stream()
        .filter(name -> name.startsWith(PLAN_PREFIX))
        .map(name -> name.substring(PLAN_PREFIX.length()))
        .toList();
  }

  /// Parses all that is written, so that every fault shows, and later calls only read.
  void parseAll() {
    Settings.all().stream()
        .filter(spec -> function(spec).isEmpty())
        .forEach(spec -> find(spec.name(), spec));
  }

  /// The value of a setting that has a default.
  <T> T get(SettingSpec<T> spec) {
    return find(spec).orElseGet(() -> spec.parser().apply(requireNonNull(spec.byDefault()), this));
  }

  /// The value that was written here or, unless the setting is a rule's alone, with no prefix.
  <T> Optional<T> find(SettingSpec<T> spec) {
    boolean inherits = general != null && spec.level() != SettingSpec.Level.RULE && !has(spec);
    return inherits ? requireNonNull(general).find(spec) : find(spec.name(), spec);
  }

  @SuppressWarnings("unchecked") // A name is only ever read with one spec.
  <T> Optional<T> find(String name, SettingSpec<T> spec) {
    Setting setting = settings.get(name);
    if (setting != null && !parsed.containsKey(name)) {
      try {
        parsed.put(name, Optional.of(spec.parser().apply(setting.value(), this)));
      } catch (IllegalArgumentException e) {
        faults.add(setting, e.getMessage());
        parsed.put(name, Optional.empty());
      }
    }
    return (Optional<T>) parsed.getOrDefault(name, Optional.empty());
  }

  /// The function that code gave in place of a setting's text.
  Optional<Extractor> function(SettingSpec<?> spec) {
    return Optional.ofNullable(settings.get(spec.name()))
        .map(Setting::function)
        .map(function -> Extractor.function(function, function));
  }

  /// Notes a fault against a setting or, if it was not written, against the section's first.
  void fault(String name, String advice) {
    faults.add(settings.getOrDefault(name, settings.values().iterator().next()), advice);
  }

  /// Some of the settings that were written, as a log may show them.
  List<String> shown(Predicate<SettingSpec<?>> which) {
    return Settings.names(which).stream()
        .flatMap(name -> Stream.ofNullable(settings.get(name)).map(it -> it.shownAs(name)))
        .toList();
  }
}
