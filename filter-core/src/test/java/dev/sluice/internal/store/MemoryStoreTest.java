package dev.sluice.internal.store;

import static dev.sluice.internal.store.Policies.charge;
import static dev.sluice.internal.store.Policies.passes;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The memory store's own bookkeeping, which the contract of all stores leaves open. */
class MemoryStoreTest {
  private final AtomicLong now = new AtomicLong(1);
  private final MemoryStore store = new MemoryStore(1 << 20, 4, now::get, new Random(1));

  private static Policy policy(String limits) {
    return Policies.of("r", null, limits);
  }

  @Test
  void aBudgetIsFrom64KbTo1024Gb() {
    assertThat(MemoryStore.checkBytes(64L << 10)).isEqualTo(64L << 10);
    assertThat(MemoryStore.checkBytes(1L << 40)).isEqualTo(1L << 40);
    assertThatIllegalArgumentException().isThrownBy(() -> MemoryStore.checkBytes((64L << 10) - 1));
    assertThatIllegalArgumentException().isThrownBy(() -> MemoryStore.checkBytes((1L << 40) + 1));
  }

  @Test
  void theBytesOfAKeyAreCountedWhicheverStripeHoldsIt() {
    for (int key = 0; key < 40; key++) {
      MemoryStore fresh = new MemoryStore(1 << 20, 4, now::get, new Random(1));
      passes(fresh, policy("5/min"), "key" + key);
      assertThat(fresh.bytes()).isEqualTo(Table.MIN_CAPACITY * 40L);
    }
  }

  @Test
  void looksAndRefusedStagesCarryTheStoresTime() {
    Policy policy = policy("1/min, 5/h");
    passes(store, policy, "A");
    now.set(7);
    Charge look = charge(policy, "A");
    Charge refused = charge(policy, "A");
    store.look(look);
    store.charge(refused);
    assertThat(List.of(store.now(), look.decidedAt(), refused.decidedAt())).containsOnly(7L);
    assertThat(refused).hasToString("r: 0 of 1 left, refused for 60 s");
  }

  @Test
  void chargesOfSeveralLimitsAlsoGiveMemoryBack() {
    Policy policy = policy("5/s, 9/min");
    for (int key = 0; key < 2_000; key++) {
      passes(store, policy, "key" + key);
    }
    now.addAndGet(MINUTES.toNanos(2));
    for (int i = 0; i < 5; i++) {
      passes(store, policy, "last");
    }
    assertThat(store.bytes()).isLessThan(1_000);
  }

  @Test
  void aHealthCheckAloneSweepsEveryStripe() {
    for (int key = 0; key < 2_000; key++) {
      passes(store, policy("5/s"), "key" + key);
    }
    for (int i = 0; i < 20; i++) {
      now.addAndGet(MINUTES.toNanos(1));
      passes(store, policy("5/s"), "health check");
    }
    assertThat(store.bytes()).isLessThan(1_000);
  }

  @Test
  void aKeyIsLiveUntilItsLongestLimitRecovers() {
    passes(store, policy("5/s, 9/calendar-day, 7/min"), "A");
    assertThat(store.census().get("r").liveKeys()).isEqualTo(1);
    now.addAndGet(HOURS.toNanos(1));
    assertThat(store.census().get("r").liveKeys()).isEqualTo(1);
    now.addAndGet(HOURS.toNanos(23));
    assertThat(store.census().get("r").liveKeys()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"59999999999, true", "60000000000, false"})
  void aRefundLiftsALockoutForLessThanOnePeriod(long ageNanos, boolean lifted) {
    Policy policy =
        new Policy(
            "r", policy("1/min burst 2").limits(), HOURS.toNanos(1), false, OnStoreFailure.LOCAL);
    Charge first = charge(policy, "A");
    store.charge(first);
    passes(store, policy, "A");
    assertThat(passes(store, policy, "A")).isFalse();
    now.addAndGet(ageNanos);
    first.refund();
    assertThat(passes(store, policy, "A")).isEqualTo(lifted);
  }

  @ParameterizedTest
  @CsvSource({"LEAKY_BUCKET, true", "TOKEN_BUCKET, false", "SLIDING_WINDOW, false"})
  void onlyALeakyBucketPaces(Algorithm algorithm, boolean paces) {
    assertThat(Policies.of("r", algorithm, "1/s, 9/min").paces()).isEqualTo(paces);
  }
}
