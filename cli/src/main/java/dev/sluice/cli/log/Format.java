package dev.sluice.cli.log;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The forms of a log line. Each adds quoted fields to the one before it.
public enum Format {
  COMMON,
  COMBINED,
  FORWARDED;

  static final String EXAMPLES =
      """
        Common    192.0.2.7 - ann [05/Jan/2026:13:55:36 +0100] "GET /a?b=c HTTP/1.1" 200 512
        Combined  the same, and then "referrer" "user agent"
        nginx     the same, and then "X-Forwarded-For"\
      """;

  /// The first format that holds a request header, or null if none does.
  public static @Nullable Format holding(String header) {
    return switch (header.toLowerCase(Locale.ROOT)) {
      case "referer", "user-agent" -> COMBINED;
      case "x-forwarded-for" -> FORWARDED;
      default -> null;
    };
  }

  /// Whether this has every field of another.
  public boolean covers(Format other) {
    return compareTo(other) >= 0;
  }

  static Format least(Stream<Format> formats) {
    return formats.min(Format::compareTo).orElse(COMMON);
  }
}
