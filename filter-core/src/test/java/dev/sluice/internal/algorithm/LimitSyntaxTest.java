package dev.sluice.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitSyntaxTest {
  @Test
  void sixteenLimitsMayStandTogetherAndNoMore() {
    assertThat(LimitSyntax.parse("1/s,".repeat(16))).hasSize(16);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LimitSyntax.parse("1/s,".repeat(17)))
        .withMessageContaining("at most 16");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100/min                        | [100/min]
          100 Per  Minute                | [100/min]
          100 requests per 60 seconds    | [100/min]
          5 / 15m                        | [5/15min]
          10/s burst 20,100/hour,        | [10/s burst 20, 100/h]
          10/sec BURST=20                | [10/s burst 20]
          1/1ms, 1000000000/366 days     | [1/ms, 1000000000/366d]
          7/14d, 2/Calendar_Month        | [7/2w, 2/calendar-month]
          1/s burst 1000000000000        | [1/s burst 1000000000000]
          10/s burst=20 delay=8          | [10/s burst 20 delay 8]
          9/calendar-month From 17       | [9/calendar-month from 17]
          """)
  void readsLimitsAsPeopleWriteThem(String text, String meant) {
    assertThat(LimitSyntax.parse(text)).hasToString(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100/month                 | calendar-month
          100/year                  | write 365d
          0.5/s                     | write 1/2s
          2.5/min                   | write 5/2min
          0,5/s                     | as in 1/2s
          1.000/h                   | as in 1000/h
          0/s                       | at least 1
          1,000/h                   | as in 1000/h
          10r/s                     | write 10/s
          100                       | write a limit as 100/min
          ''                        | write a limit as 100/min
          -1/s                      | write a limit as 100/min
          5/0s                      | from 1ms to 366d
          5/367d                    | from 1ms to 366d
          5/99999999999999999999w   | from 1ms to 366d
          5/fortnight               | one of ms, s, min
          1000000000001/s            | at most 1000000000
          1/s burst 0               | burst must be from 1
          1/s burst 1000000000001    | burst must be from 1
          1/calendar-day burst 2    | has no burst
          1/calendar-decade         | write calendar-minute
          1/calendar-day from 2     | only a month
          1/calendar-month from 32  | from 1 to 31
          1/s delay 2               | burst 20 delay 8
          1/s burst 2 delay 3       | from 1 to all
          """)
  void saysWhatToWriteInstead(String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LimitSyntax.parse(text))
        .withMessageContaining(advice);
  }
}
