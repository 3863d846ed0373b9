package dev.sluice.internal.store;

import static dev.sluice.OnStoreFailure.ALLOW;
import static dev.sluice.OnStoreFailure.DENY;
import static dev.sluice.OnStoreFailure.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Debt;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FallbackStoreTest {
  private static final Key KEY = new Key(Key.GIVEN, "alice");

  private final AtomicLong clock = new AtomicLong();
  private final FakeRemote remote = new FakeRemote();
  private final MemoryStore local = new MemoryStore(1 << 20, clock::get);
  @AutoClose private final Store store = new FallbackStore(remote, local, 1 << 20);
  private final List<String> failedRules = new ArrayList<>();

  @Test
  void aHealthyStoreCountsAloneAndSettlesItsOwnCharges() {
    Charge first = charged(LOCAL);
    Charge second = charged(LOCAL);
    assertThat(charged(LOCAL).taken()).isFalse();
    assertThat(left(local, LOCAL)).as("the copy").isZero();
    first.refund();
    assertThat(left(local, LOCAL)).as("the copy").isEqualTo(1);
    assertThat(left(store, LOCAL)).isEqualTo(1);
    charged(LOCAL).keep();
    second.keep();
    assertThat(looked(store, LOCAL).retryAfter()).isEqualTo(Duration.ofHours(1));
    assertThat(failedRules).isEmpty();
  }

  @Test
  void inAnOutageALocalRuleCountsOnAndAnAllowingOneNotAtAll() {
    charged(LOCAL);
    remote.down = true;
    List<Charge> stage = List.of(charge(LOCAL), charge(ALLOW));
    store.charge(stage);
    assertThat(stage).allMatch(Charge::allowed).noneMatch(Charge::unavailable);
    assertThat(stage).extracting(Charge::taken).containsExactly(true, false);
    assertThat(stage).hasToString("[LOCAL: 0 of 2 left, ALLOW: not counted]");
    assertThat(failedRules).containsExactly("LOCAL", "ALLOW");
    assertThat(left(store, LOCAL)).isZero();
    assertThat(left(store, ALLOW)).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void inAnOutageADenyingRuleStopsTheStageUncharged() {
    remote.down = true;
    Charge denied = charge(DENY);
    store.charge(List.of(denied, charge(LOCAL)));
    assertThat(denied.allowed()).isFalse();
    assertThat(denied.unavailable()).isTrue();
    assertThat(denied).hasToString("DENY: the store is unavailable");
    assertThat(left(local, LOCAL)).isEqualTo(2);
  }

  @Test
  void aSettlementThatFailsIsReportedAndOwed() {
    Charge refunded = charged(LOCAL);
    Charge kept = charged(DENY);
    remote.down = true;
    refunded.refund();
    kept.keep();
    assertThat(failedRules).containsExactly("LOCAL", "DENY");
    assertThat(left(local, LOCAL)).isEqualTo(2);
    assertThat(paidAfterwards(Debt.Settlement.class).map(Debt.Settlement::cost))
        .containsExactlyInAnyOrder(0L, 1L);
  }

  @Test
  void onlyWhatStillCountsIsOwed() {
    Policy policy = Policies.of("r", null, "5/min, 100/h");
    remote.down = true;
    store.charge(new Charge(policy, KEY, 4));
    clock.addAndGet(TimeUnit.MINUTES.toNanos(2));
    store.charge(new Charge(policy, KEY, 2));
    Charge refunded = new Charge(policy, KEY, 3);
    store.charge(refunded);
    refunded.refund();
    assertThat(paidAfterwards(Debt.Used.class).flatMap(debt -> debt.units().stream()))
        .containsExactly(new Debt.Units(0, 2, false), new Debt.Units(0, 6, false));
  }

  @Test
  void aFloodDuringAnOutageIsBoundedAndCostsAnotherRuleNothing() {
    Policy quota = Policies.of("quota", null, "100/calendar-month");
    Policy flooded = Policies.of("flooded", null, "5/h");
    remote.down = true;
    store.charge(new Charge(quota, KEY, 7));
    for (int i = 0; i < 5_000; i++) {
      store.charge(new Charge(flooded, new Key(Key.GIVEN, "k" + i), 1));
    }
    assertThat(paidAfterwards(Debt.Used.class).toList())
        .hasSizeBetween(300, 600)
        .anyMatch(debt -> debt.units().getFirst().added() == 7);
  }

  /** Closing pays all that is owed. */
  private <T extends Debt> Stream<T> paidAfterwards(Class<T> kind) {
    remote.down = false;
    store.close();
    return remote.paid.stream().distinct().filter(kind::isInstance).map(kind::cast);
  }

  @Test
  void aResetClearsBothCountsAndSaysIfItCouldNot() {
    charged(LOCAL);
    remote.down = true;
    charged(LOCAL);
    assertThatThrownBy(() -> store.reset(policy(LOCAL), KEY)).isInstanceOf(StoreException.class);
    assertThat(left(local, LOCAL)).isEqualTo(2);
    remote.down = false;
    store.reset(policy(LOCAL), KEY);
    assertThat(left(remote, LOCAL)).isEqualTo(2);
  }

  @Test
  void closingClosesTheSharedStore() {
    store.close();
    assertThat(remote.closed).isTrue();
  }

  private static Policy policy(OnStoreFailure onFailure) {
    Policy plain = Policies.of("r", null, "2/min");
    return new Policy(
        onFailure.name(), plain.limits(), Duration.ofHours(1).toNanos(), false, onFailure);
  }

  private Charge charge(OnStoreFailure onFailure) {
    Charge charge = new Charge(policy(onFailure), KEY, 1, _ -> failedRules.add(onFailure.name()));
    charge.settleLater();
    return charge;
  }

  private Charge charged(OnStoreFailure onFailure) {
    Charge charge = charge(onFailure);
    store.charge(charge);
    return charge;
  }

  private Charge looked(Store in, OnStoreFailure onFailure) {
    Charge charge = charge(onFailure);
    in.look(charge);
    return charge;
  }

  private long left(Store in, OnStoreFailure onFailure) {
    return looked(in, onFailure).remaining();
  }
}
