package dev.sluice.internal.algorithm;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** The periods of a calendar quota. */
public enum CalendarUnit {
  MINUTE(ChronoUnit.MINUTES),
  HOUR(ChronoUnit.HOURS),
  DAY(ChronoUnit.DAYS),
  WEEK(ChronoUnit.WEEKS),
  MONTH(ChronoUnit.MONTHS),
  YEAR(ChronoUnit.YEARS);

  private final ChronoUnit length;

  CalendarUnit(ChronoUnit length) {
    this.length = length;
  }

  long usualNanos() {
    return length.getDuration().toNanos();
  }

  /** The start of the period that holds a time. Months start on {@code firstDay}. */
  ZonedDateTime start(ZonedDateTime time, int firstDay) {
    LocalDate date = time.toLocalDate();
    return switch (this) {
      case MINUTE, HOUR -> time.truncatedTo(length);
      case DAY -> date.atStartOfDay(time.getZone());
      case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay(time.getZone());
      case MONTH -> {
        boolean begun = !date.isBefore(onDay(date, firstDay));
        yield onDay(begun ? date : date.minusMonths(1), firstDay).atStartOfDay(time.getZone());
      }
      case YEAR -> date.withDayOfYear(1).atStartOfDay(time.getZone());
    };
  }

  /** The start of the period after the one that begins at {@code start}. */
  ZonedDateTime next(ZonedDateTime start, int firstDay) {
    if (length.isDateBased()) {
      LocalDate date = start.toLocalDate().plus(1, length);
      return (this == MONTH ? onDay(date, firstDay) : date).atStartOfDay(start.getZone());
    }
    // A half-hour clock change can put the top of the local hour at or before the start.
    ZonedDateTime next = start(start.plus(1, length), firstDay);
    return next.isAfter(start) ? next : start(start.plus(2, length), firstDay);
  }

  /** That day of a date's month, or the last of a shorter month. */
  private static LocalDate onDay(LocalDate date, int day) {
    return date.withDayOfMonth(Math.min(day, date.lengthOfMonth()));
  }

  @Override
  public String toString() {
    return "calendar-" + name().toLowerCase(Locale.ROOT);
  }
}
