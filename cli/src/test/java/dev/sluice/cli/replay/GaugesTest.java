package dev.sluice.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Gauge;
import dev.sluice.spi.Limit;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GaugesTest {
  @Test
  void floodsAtDifferentTimesDoNotAddUpAndLiveCountsStay() {
    Gauges gauges = new Gauges(256 << 20);
    Gauge daily = gauges.add(Limit.parse("9/day", null, 100, ZoneOffset.UTC).getFirst());
    Random clients = new Random(1);
    long oneFlood = 0;
    for (int hour = 0; hour < 8; hour++) {
      long now = Duration.ofHours(hour).toNanos();
      Gauge flooded = gauges.add(Limit.parse("9/min", null, 100, ZoneOffset.UTC).getFirst());
      for (int batch = 0; batch < 50; batch++) {
        clients.longs(1_000).forEach(client -> flooded.take(client | 1, now, 1, false));
        gauges.sweepIfGrown(now);
      }
      oneFlood = hour == 0 ? gauges.bytes() : oneFlood;
      assertThat(gauges.bytes()).isLessThan(2 * oneFlood);
      assertThat(daily.take(7, now, 1, false)).isEqualTo(hour + 1);
    }
  }
}
