package dev.sluice.internal.config;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// One row of the table in [Settings].
///
/// @param byDefault the text that stands for a setting that is not written, if any does
/// @param parser reads the text, given the settings beside it, or throws with what to write
public record SettingSpec<T>(
    String name,
    Level level,
    @Nullable String byDefault,
    BiFunction<String, Section, T> parser,
    String help) {
  /// Where a setting is written, and when a change applies.
  public enum Level {
    /// In a rule.
    RULE,
    /// In a rule or, with no prefix, as the default for every rule and annotation.
    INHERITED,
    /// With no prefix.
    GENERAL,
    /// With no prefix, and a change needs a restart.
    START_UP
  }

  public boolean isOfRules() {
    return level == Level.RULE || level == Level.INHERITED;
  }
}
