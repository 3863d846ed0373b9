package dev.sluice.internal.config;

import dev.sluice.OnStoreFailure;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.rule.HeaderStyle;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;

/** What every rule and annotation takes from the settings with no prefix, and from its host. */
record RuleDefaults(
    AddressSet exempt,
    Set<HeaderStyle> headers,
    boolean dryRun,
    OnStoreFailure onFailure,
    ZoneId zone,
    int maxWaiting,
    ClassLoader loader) {

  static RuleDefaults read(Section general, ClassLoader loader) {
    ZoneId zone = general.read("zone", RuleDefaults::zone, ZoneOffset.UTC);
    int maxWaiting = general.read("max-waiting", text -> Words.number(text, 1, 1_000_000), 64);
    return new RuleDefaults(
            AddressSet.EMPTY,
            Set.of(HeaderStyle.X_RATELIMIT),
            false,
            OnStoreFailure.LOCAL,
            zone,
            maxWaiting,
            loader)
        .overriddenBy(general);
  }

  RuleDefaults overriddenBy(Section section) {
    return new RuleDefaults(
        section.read("exempt", text -> AddressSet.parse(Words.listOrNone(text)), exempt),
        section.read("headers", RuleSyntax::headers, headers),
        section.read(
            "mode", text -> Words.keyword(text, "enforce", "dry-run").equals("dry-run"), dryRun),
        section.read(
            "on-store-failure",
            text -> Words.constant(text, List.of(OnStoreFailure.values())),
            onFailure),
        zone,
        maxWaiting,
        loader);
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(text::equalsIgnoreCase)
              .findFirst()
              .orElse(text));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          Words.didYouMean(text, ZoneId.getAvailableZoneIds())
              + "write a zone such as UTC or Europe/Berlin",
          e);
    }
  }
}
