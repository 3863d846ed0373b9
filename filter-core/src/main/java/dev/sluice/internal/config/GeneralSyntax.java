package dev.sluice.internal.config;

import dev.sluice.OnStoreFailure;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.Limit;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/// Reads the values of settings that are not about counting. Each throws with what to write.
final class GeneralSyntax {
  private static final Pattern ORIGIN =
      Pattern.compile("[a-z][a-z0-9+.-]*+://[a-z0-9._:\\[\\]-]++");
  private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]++/[\\w.+-]++( *+;[ -~]*+)?");

  /// Stands for a store that code gave as an object.
  static final String STORE_IN_CODE = "(given in code)";

  static final String APPLICATIONS_REDIS = "redis";

  private GeneralSyntax() {}

  static AddressSet addresses(String text) {
    return AddressSet.parse(Words.listOrNone(text));
  }

  static long memory(String text) {
    return MemoryStore.checkBytes(Words.bytes(text));
  }

  static String storeUrl(String text, Section section) {
    if (text.equalsIgnoreCase(APPLICATIONS_REDIS)) {
      var _ = section.deployment.redis();
      return APPLICATIONS_REDIS;
    }
    if (text.equalsIgnoreCase(StoreSettings.MEMORY)) {
      return StoreSettings.MEMORY;
    }
    if (StoreSettings.folderOf(text) == null && !text.equals(STORE_IN_CODE)) {
      StoreProvider.checkScheme(text);
      if (section.deployment.hasClasses()) {
        StoreProvider.of(text);
      }
    }
    return text;
  }

  static String preflightLimit(String text) {
    new Allowance.Reader(
            "", null, Limit.DEFAULT_SLICES, ZoneOffset.UTC, 0, false, OnStoreFailure.LOCAL)
        .read(text);
    return text;
  }

  static String body(String text) {
    return text.replaceAll("(?i)\\{retry[-_]?after}", "{retry-after}")
        .replaceAll("(?i)\\{rule}", "{rule}");
  }

  static String mediaType(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (!MEDIA_TYPE.matcher(text).matches()
        || (lower.contains("charset") && !lower.contains("utf-8"))) {
      throw new IllegalArgumentException(
          "write a media type such as application/json; the body is sent as UTF-8");
    }
    return text;
  }

  static Set<String> origins(String text) {
    Set<String> origins = new HashSet<>();
    for (String item : Words.listOrNone(text)) {
      // A browser sends no trailing slash and no default port.
      String origin =
          item.toLowerCase(Locale.ROOT)
              .replaceFirst("/$", "")
              .replaceFirst("^(https://.*):443$|^(http://.*):80$", "$1$2");
      if (!origin.equals("*") && !ORIGIN.matcher(origin).matches()) {
        throw new IllegalArgumentException(
            "\"" + item + "\" is no origin; write it as https://app.example.com, or write *");
      }
      origins.add(origin);
    }
    return origins;
  }

  static ZoneId zone(String text) {
    Set<String> known = ZoneId.getAvailableZoneIds();
    try {
      String id = known.stream().filter(text::equalsIgnoreCase).findFirst().orElse(text);
      return ZoneId.of(id).normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          Words.didYouMean(text, known) + "write a zone such as UTC or Europe/Berlin", e);
    }
  }
}
