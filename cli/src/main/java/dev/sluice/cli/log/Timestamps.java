package dev.sluice.cli.log;

import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;

/// Reads `05/Jan/2026:13:55:36 +0100`. The JDK parses each new date, and would be too slow for each
/// line.
final class Timestamps {
  static final int LENGTH = 26;
  static final long NONE = -1;

  // Nanoseconds since the epoch, and a period on top, must fit a long.
  private static final int LAST_YEAR = 2150;
  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("dd/MMM/uuuu:HH:mm:ss xx")
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);

  // The latest date and zone, as words.
  private long dateStart;
  private long dateEnd;
  private long zone;
  private long midnight = NONE;

  /// The second since the epoch of the [#LENGTH] bytes at a place, or [#NONE].
  long at(Chunk chunk, int at) {
    int hour = twoDigits(chunk, at + 11, 23);
    int minute = twoDigits(chunk, at + 14, 59);
    int second = twoDigits(chunk, at + 17, 59);
    if ((hour | minute | second) < 0) {
      return NONE;
    }
    if (dateStart != chunk.word(at)
        || dateEnd != chunk.word(at + 4)
        || zone != chunk.word(at + 20)) {
      dateStart = chunk.word(at);
      dateEnd = chunk.word(at + 4);
      zone = chunk.word(at + 20);
      midnight = parse(chunk.text(at, at + 11) + ":00:00:00" + chunk.text(at + 20, at + LENGTH));
    }
    return midnight == NONE ? NONE : midnight + hour * 3600L + minute * 60L + second;
  }

  private static long parse(String text) {
    try {
      OffsetDateTime time = OffsetDateTime.parse(text, FORMAT);
      return time.getYear() > LAST_YEAR ? NONE : Math.max(NONE, time.toEpochSecond());
    } catch (DateTimeException _) {
      return NONE;
    }
  }

  /// A colon and two digits, or -1.
  private static int twoDigits(Chunk chunk, int at, int most) {
    int value = chunk.bytes[at] == ':' ? chunk.twoDigits(at + 1) : -1;
    return value > most ? -1 : value;
  }
}
