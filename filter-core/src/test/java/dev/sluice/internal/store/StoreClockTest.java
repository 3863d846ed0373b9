package dev.sluice.internal.store;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Policy;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreClockTest {
  private final AtomicLong wall = new AtomicLong(SECONDS.toNanos(1_800_000_000));

  @ParameterizedTest
  @ValueSource(longs = {-3, -3_600, 40 * 86_400})
  void aStepOfTheSystemClockMovesOnlyTheWallClock(long seconds) {
    AtomicLong ticks = new AtomicLong(-5);
    StoreClock clock = new StoreClock.Paired(ticks::get, wall::get);
    long start = clock.getAsLong();
    ticks.addAndGet(SECONDS.toNanos(2));
    wall.addAndGet(SECONDS.toNanos(2 + seconds));
    long now = clock.getAsLong();
    assertThat(now - start).isEqualTo(SECONDS.toNanos(2));
    assertThat(clock.wall(now)).isEqualTo(wall.get());
  }

  @ParameterizedTest
  @ValueSource(longs = {-3_600, 40 * 86_400})
  void memoryIsStillSweptAfterAUsersClockHasSteppedAndComeBack(long seconds) {
    MemoryStore store = new MemoryStore(1 << 20, wall::get);
    Policy policy = Policies.of("r", null, "10/s");
    for (long step : new long[] {0, seconds, -seconds}) {
      wall.addAndGet(SECONDS.toNanos(step));
      for (int key = 0; key < 1_000; key++) {
        Policies.passes(store, policy, step + " " + key);
      }
    }
    wall.addAndGet(SECONDS.toNanos(-7_200));
    for (int i = 0; i < 60; i++) {
      wall.addAndGet(SECONDS.toNanos(1));
      Policies.passes(store, policy, "last");
    }
    assertThat(store.bytes()).isLessThan(1_000);
  }
}
