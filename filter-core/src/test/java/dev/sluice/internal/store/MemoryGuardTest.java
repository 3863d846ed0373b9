package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Store;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class MemoryGuardTest extends GuardContract {
  @Override
  protected Store open(LongSupplier clock) {
    return new KeyGuard(local, false, local);
  }

  @Test
  void aKnownKeyIsNotAskedForItsAddress() {
    send(HOURLY, "known", HOME);
    Charge charge = guarded(HOURLY, "known", HOME);
    charge.guard(
        3,
        () -> {
          throw new AssertionError("the address was asked for");
        });
    store.charge(charge);
    assertThat(charge.taken()).isTrue();
  }

  @Test
  void placesAreWithinTheBudgetAndOutlastAFloodFromOtherAddresses() {
    newKeysTaken(HOURLY, "a", HOME);
    newKeysTaken(HOURLY, "a", HOME);
    for (int i = 0; i < 60_000; i++) {
      send(HOURLY, "k" + i, new Key(Key.ADDRESS, "address" + i));
    }
    assertThat(local.bytes()).isBetween(900_000L, 1L << 20);
    assertThat(newKeysTaken(HOURLY, "b", HOME)).isZero();
  }
}
