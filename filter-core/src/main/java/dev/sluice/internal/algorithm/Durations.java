package dev.sluice.internal.algorithm;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes lengths of time, such as {@code 15m} or {@code 2 hours}. */
public final class Durations {
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final Duration LONGEST = Duration.ofDays(366);
  private static final Pattern FORM = Pattern.compile("(\\d*+) *+([a-z]++)");

  private record Unit(Duration length, List<String> spellings) {
    Unit(Duration length, String spellings) {
      this(length, List.of(spellings.split(" ", -1)));
    }
  }

  private static final List<Unit> UNITS =
      List.of(
          new Unit(Duration.ofDays(7), "w wk wks week weeks"),
          new Unit(Duration.ofDays(1), "d day days"),
          new Unit(Duration.ofHours(1), "h hr hrs hour hours"),
          new Unit(Duration.ofMinutes(1), "min m mins minute minutes"),
          new Unit(Duration.ofSeconds(1), "s sec secs second seconds"),
          new Unit(SHORTEST, "ms msec msecs milli millis millisecond milliseconds"));

  private Durations() {}

  /** Reads a length from 1 ms to 366 days, in nanoseconds. A unit alone means one of it. */
  public static long parseNanos(String text) {
    Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (form.matches()) {
      for (Unit unit : UNITS) {
        if (unit.spellings.contains(form.group(2))) {
          long times = form.group(1).isEmpty() ? 1 : wholeNumber(form.group(1));
          return checkedNanos(unit.length.multipliedBy(times));
        }
      }
      if (form.group(2).matches("mo|mon|months?")) {
        throw new IllegalArgumentException(
            "months differ in length; write 30d or, in a limit, calendar-month");
      }
      if (form.group(2).matches("y|yr|years?")) {
        throw new IllegalArgumentException(
            "years differ in length; write 365d or, in a limit, calendar-year");
      }
    }
    throw new IllegalArgumentException(
        "write a length of time as a whole number and one of ms, s, min, h, d or w, as in 15min");
  }

  /** Returns a length in nanoseconds, if it is from 1 ms to 366 days. */
  public static long checkedNanos(Duration length) {
    if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("a length of time must be from 1ms to 366d");
    }
    return length.toNanos();
  }

  /** Writes a length in the largest unit that divides it. */
  public static String format(long nanos) {
    for (Unit unit : UNITS) {
      if (nanos % unit.length.toNanos() == 0) {
        return nanos / unit.length.toNanos() + unit.spellings.get(0);
      }
    }
    return nanos + "ns";
  }

  /** Whole seconds, rounded up. */
  public static long ceilSeconds(long nanos) {
    return Math.ceilDiv(nanos, 1_000_000_000L);
  }

  /** Reads digits. A number too long for any setting is cut to one that every check refuses. */
  static long wholeNumber(String digits) {
    return digits.length() > 13 ? 9_999_999_999_999L : Long.parseLong(digits);
  }
}
