package dev.sluice.spi;

import dev.sluice.internal.config.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One of Sluice's settings, for an adapter that gathers them from a framework's configuration.
///
/// @param name as it is written with no prefix
/// @param ofRules whether it may stand after `rule.<name>.`
/// @param byDefault the text that stands for it when it is not written, if any does
/// @param help one line
public record SettingDescription(
    String name, boolean ofRules, @Nullable String byDefault, String help) {
  /// Every setting. `limit.<plan>` is not among them, since the application names its plans.
  public static List<SettingDescription> all() {
    return Settings.all().stream()
        .map(it -> new SettingDescription(it.name(), it.isOfRules(), it.byDefault(), it.help()))
        .toList();
  }
}
