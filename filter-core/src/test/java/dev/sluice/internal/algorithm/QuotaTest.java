package dev.sluice.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaTest {
  private static Quota quota(CalendarUnit unit, String zone) {
    return new Quota(new Rate(1, unit.usualNanos(), unit, null, null, 1), unit, ZoneId.of(zone));
  }

  private static long nanos(String time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, OffsetDateTime.parse(time).toInstant());
  }

  @ParameterizedTest
  @CsvSource({
    "DAY, Europe/Berlin, 2027-03-28T12:00+02:00, 2027-03-28T00:00+01:00, 2027-03-29T00:00+02:00",
    "DAY, Europe/Berlin, 2027-10-31T12:00+01:00, 2027-10-31T00:00+02:00, 2027-11-01T00:00+01:00",
    "HOUR, Europe/Berlin, 2027-10-31T02:30+02:00, 2027-10-31T02:00+02:00, 2027-10-31T02:00+01:00",
    "HOUR, Europe/Berlin, 2027-10-31T02:30+01:00, 2027-10-31T02:00+01:00, 2027-10-31T03:00+01:00",
    "HOUR, Asia/Kolkata, 2027-01-01T10:10+05:30, 2027-01-01T10:00+05:30, 2027-01-01T11:00+05:30",
    "DAY, America/Sao_Paulo, 2018-11-04T12:00-02:00, 2018-11-04T01:00-02:00, 2018-11-05T00:00-02:00",
    "WEEK, UTC, 2027-01-03T23:59Z, 2026-12-28T00:00Z, 2027-01-04T00:00Z",
    "MONTH, America/New_York, 2028-02-29T23:00-05:00, 2028-02-01T00:00-05:00, 2028-03-01T00:00-05:00",
    "YEAR, Asia/Tokyo, 2027-12-31T15:00Z, 2028-01-01T00:00+09:00, 2029-01-01T00:00+09:00",
    "MINUTE, UTC, 2027-01-01T00:01Z, 2027-01-01T00:01Z, 2027-01-01T00:02Z"
  })
  void aPeriodFollowsTheZonesCalendar(
      CalendarUnit unit, String zone, String now, String start, String end) {
    Quota quota = quota(unit, zone);
    assertThat(quota.periodStart(nanos(now))).isEqualTo(nanos(start));
    assertThat(quota.periodEnd(nanos(now))).isEqualTo(nanos(end));
    assertThat(quota.spanNanos(nanos(now))).isEqualTo(nanos(end) - nanos(start));
    assertThat(quota.periodStart(nanos(end))).isEqualTo(nanos(end));
    assertThat(quota.periodEnd(nanos(end) - 1)).isEqualTo(nanos(end));
  }

  @ParameterizedTest
  @CsvSource({
    "HOUR, Australia/Lord_Howe, 2027",
    "DAY, America/St_Johns, 2005",
    "DAY, America/Havana, 2027"
  })
  void periodsLeaveNoGapWhereClocksChangeOddly(CalendarUnit unit, String zone, int year) {
    long from = nanos(year + "-01-01T00:00Z");
    long step = TimeUnit.MINUTES.toNanos(15);
    for (long now = from; now < from + TimeUnit.DAYS.toNanos(365); now += step) {
      Quota fresh = quota(unit, zone);
      assertThat(now).isBetween(fresh.periodStart(now), fresh.periodEnd(now) - 1);
    }
  }
}
