package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// Words values for people.
final class Text {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Text() {}

  /// A number with its thousands apart, or text with all spelled out that could steer a terminal,
  /// or hide or reorder other text.
  static String of(Object value) {
    return value instanceof Long number
        ? String.format(Locale.ROOT, "%,d", number)
        : value.toString().codePoints().mapToObj(Text::visible).collect(joining());
  }

  /// The same for text that may have several lines.
  static String ofLines(String text) {
    return text.lines().map(Text::of).collect(joining("\n"));
  }

  private static String visible(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          (c < 0x100 ? "\\x%02x" : "\\u%04x").formatted(c);
      default -> Character.toString(c);
    };
  }

  /// Such as `1 client` or `2,000 clients`.
  static String count(long count, String thing) {
    return of(count) + " " + thing + (count == 1 ? "" : "s");
  }

  static String percent(long part, long whole) {
    double percent = whole == 0 ? 0 : 100.0 * part / whole;
    return part > 0 && percent < 0.05 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", percent);
  }

  /// In UTC.
  static String time(Instant instant) {
    return TIME.format(instant);
  }

  /// Such as `5m` or `1h 30m`.
  static String duration(long seconds) {
    Duration all = Duration.ofSeconds(seconds);
    String parts =
        "%sd %sh %sm %ss"
            .formatted(all.toDays(), all.toHoursPart(), all.toMinutesPart(), all.toSecondsPart());
    return seconds == 0 ? "0s" : parts.replaceAll("\\b0\\w ?", "").strip();
  }
}
