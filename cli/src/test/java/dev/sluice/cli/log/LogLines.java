package dev.sluice.cli.log;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// Writes lines of a log.
public final class LogLines {
  public static final long START = Instant.parse("2026-03-02T00:00:00Z").getEpochSecond();

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss xx", Locale.ENGLISH)
          .withZone(ZoneOffset.ofHours(-5));

  private LogLines() {}

  /// A line in the Common format, so many seconds after [#START].
  public static String line(String address, long second, String request, int status) {
    String time = TIME.format(Instant.ofEpochSecond(START + second));
    return address + " - - [" + time + "] \"" + request + " HTTP/1.1\" " + status + " 12";
  }
}
