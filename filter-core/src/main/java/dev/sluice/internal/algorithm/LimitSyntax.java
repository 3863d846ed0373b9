package dev.sluice.internal.algorithm;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads limits as users write them: {@code 10/s burst 20, 1000 per hour}. */
public final class LimitSyntax {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<count>\\d++)(?:\\.(?<fraction>\\d++))? ?(?<noun>r|reqs?|requests?)? ?(?:/|per ) ?"
              + "(?<period>[a-z0-9 ._-]+?)(?: from (?<from>\\d++))?"
              + "(?: burst ?=? ?(?<burst>\\d++))?(?: delay ?=? ?(?<delay>\\d++))?");
  private static final Pattern CALENDAR = Pattern.compile("calendar[ _-]?+(.*+)");
  private static final Pattern SPACE = Pattern.compile("\\h++|\\v++");
  private static final int MAX_LIMITS = 16;
  private static final int MAX_LENGTH = 100;

  private LimitSyntax() {}

  /**
   * Reads one or more limits, separated by commas.
   *
   * @throws IllegalArgumentException with what to write instead
   */
  public static List<Rate> parse(String text) {
    List<Rate> limits = new ArrayList<>();
    for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      String words = String.join(" ", SPACE.splitAsStream(item).filter(w -> !w.isEmpty()).toList());
      if (!words.isEmpty()) {
        limits.add(parseOne(words, text));
      }
      if (limits.size() > MAX_LIMITS) {
        throw new IllegalArgumentException("write at most " + MAX_LIMITS + " limits together");
      }
    }
    if (limits.isEmpty()) {
      throw malformed();
    }
    return List.copyOf(limits);
  }

  private static Rate parseOne(String item, String whole) {
    if (item.length() > MAX_LENGTH) {
      throw malformed();
    }
    if (item.matches("\\d++") && whole.length() <= MAX_LENGTH && whole.matches("(?s).*\\d,\\d.*")) {
      throw new IllegalArgumentException(
          "a comma separates limits; write a whole number without one, as in "
              + whole
                  .strip()
                  .replaceAll("(?<=\\d),(?=\\d{3})", "")
                  .replaceAll(".*\\d,\\d.*", "1/2s"));
    }
    Matcher form = FORM.matcher(item);
    if (!form.matches()) {
      throw malformed();
    }
    long count = Durations.wholeNumber(form.group("count"));
    String period = form.group("period");
    if ("r".equals(form.group("noun"))) {
      throw new IllegalArgumentException("leave out nginx's r: write " + count + "/" + period);
    }
    if (form.group("fraction") != null) {
      throw fractional(form.group("count"), form.group("fraction"), period);
    }
    Matcher calendar = CALENDAR.matcher(period);
    CalendarUnit unit = calendar.matches() ? calendarUnit(calendar.group(1)) : null;
    long periodNanos = unit != null ? unit.usualNanos() : Durations.parseNanos(period);
    Long from = number(form, "from");
    if (from != null && unit != CalendarUnit.MONTH) {
      throw new IllegalArgumentException(
          "only a month has a first day, as in 1000/calendar-month from 17");
    }
    return new Rate(
        count,
        periodNanos,
        unit,
        number(form, "burst"),
        number(form, "delay"),
        from == null ? 1 : from);
  }

  private static @Nullable Long number(Matcher form, String group) {
    return form.group(group) == null ? null : Durations.wholeNumber(form.group(group));
  }

  private static CalendarUnit calendarUnit(String name) {
    for (CalendarUnit unit : CalendarUnit.values()) {
      if (unit.name().equalsIgnoreCase(name)) {
        return unit;
      }
    }
    throw new IllegalArgumentException(
        "write calendar-minute, calendar-hour, calendar-day, calendar-week, calendar-month or calendar-year");
  }

  private static IllegalArgumentException fractional(String whole, String fraction, String period) {
    BigInteger count = new BigInteger(whole + fraction);
    if (fraction.length() == 3 && !whole.equals("0")) {
      return new IllegalArgumentException(
          "write the count as a whole number with no separator, as in " + count + "/" + period);
    }
    BigInteger periods = BigInteger.TEN.pow(fraction.length());
    BigInteger common = count.gcd(periods);
    BigInteger nanos =
        periods.divide(common).multiply(BigInteger.valueOf(Durations.parseNanos(period)));
    String same =
        nanos.bitLength() < 63
            ? count.divide(common) + "/" + Durations.format(nanos.longValue())
            : "1/2s";
    return new IllegalArgumentException("the count must be a whole number; write " + same);
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "write a limit as 100/min, 100 per minute, 5/15m or 10/s burst 20, with commas between several");
  }
}
