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
  MONTH(ChronoUnit.MONTHS);

  private final ChronoUnit length;

  CalendarUnit(ChronoUnit length) {
    this.length = length;
  }

  long usualNanos() {
    return length.getDuration().toNanos();
  }

  ZonedDateTime start(ZonedDateTime time) {
    LocalDate date = time.toLocalDate();
    return switch (this) {
      case MINUTE, HOUR -> time.truncatedTo(length);
      case DAY -> date.atStartOfDay(time.getZone());
      case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay(time.getZone());
      case MONTH -> date.withDayOfMonth(1).atStartOfDay(time.getZone());
    };
  }

  /** The start of the period after the one that begins at {@code start}. */
  ZonedDateTime next(ZonedDateTime start) {
    if (length.isDateBased()) {
      return start.toLocalDate().plus(1, length).atStartOfDay(start.getZone());
    }
    // A half-hour clock change can put the top of the local hour at or before the start.
    ZonedDateTime next = start(start.plus(1, length));
    return next.isAfter(start) ? next : start(start.plus(2, length));
  }

  @Override
  public String toString() {
    return "calendar-" + name().toLowerCase(Locale.ROOT);
  }
}
