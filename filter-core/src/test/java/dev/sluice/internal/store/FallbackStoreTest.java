package dev.sluice.internal.store;

import static dev.sluice.OnStoreFailure.ALLOW;
import static dev.sluice.OnStoreFailure.DENY;
import static dev.sluice.OnStoreFailure.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FallbackStoreTest {
  private static final Key KEY = new Key(Key.GIVEN, "alice");

  private final Store remote = new MemoryStore(1 << 20, () -> 0);
  private final MemoryStore local = new MemoryStore(1 << 20, () -> 0);
  private final Store store = new FallbackStore(new Link(), local);
  private final List<String> failedRules = new ArrayList<>();
  private boolean down;
  private boolean closed;

  @Test
  void aHealthyStoreCountsAloneAndSettlesItsOwnCharges() {
    Charge first = charged(LOCAL);
    Charge second = charged(LOCAL);
    assertThat(charged(LOCAL).taken()).isFalse();
    assertThat(left(local, LOCAL)).isEqualTo(2);
    first.refund();
    assertThat(left(store, LOCAL)).isEqualTo(1);
    charged(LOCAL).keep();
    second.keep();
    assertThat(looked(store, LOCAL).retryAfter()).isEqualTo(Duration.ofHours(1));
    assertThat(failedRules).isEmpty();
  }

  @Test
  void inAnOutageALocalRuleCountsAfreshAndAnAllowingOneNotAtAll() {
    charged(LOCAL);
    down = true;
    List<Charge> stage = List.of(charge(LOCAL), charge(ALLOW));
    store.charge(stage);
    assertThat(stage).allMatch(Charge::allowed).noneMatch(Charge::unavailable);
    assertThat(stage).extracting(Charge::taken).containsExactly(true, false);
    assertThat(stage).hasToString("[LOCAL: 1 of 2 left, ALLOW: not counted]");
    assertThat(failedRules).containsExactly("LOCAL", "ALLOW");
    assertThat(left(store, LOCAL)).isEqualTo(1);
    assertThat(left(store, ALLOW)).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void inAnOutageADenyingRuleStopsTheStageUncharged() {
    down = true;
    Charge denied = charge(DENY);
    store.charge(List.of(denied, charge(LOCAL)));
    assertThat(denied.allowed()).isFalse();
    assertThat(denied.unavailable()).isTrue();
    assertThat(denied).hasToString("DENY: the store is unavailable");
    assertThat(left(local, LOCAL)).isEqualTo(2);
  }

  @Test
  void aSettlementThatFailsIsReportedAndTheChargeStays() {
    Charge refunded = charged(LOCAL);
    Charge kept = charged(DENY);
    down = true;
    refunded.refund();
    kept.keep();
    assertThat(failedRules).containsExactly("LOCAL", "DENY");
    assertThat(left(remote, LOCAL)).isEqualTo(1);
  }

  @Test
  void aResetClearsBothCountsAndSaysIfItCouldNot() {
    charged(LOCAL);
    down = true;
    charged(LOCAL);
    assertThatThrownBy(() -> store.reset(policy(LOCAL), KEY)).isInstanceOf(StoreException.class);
    assertThat(left(local, LOCAL)).isEqualTo(2);
    down = false;
    store.reset(policy(LOCAL), KEY);
    assertThat(left(remote, LOCAL)).isEqualTo(2);
  }

  @Test
  void closingClosesTheSharedStore() {
    store.close();
    assertThat(closed).isTrue();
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

  /** The way to the remote store. When it is down, it breaks after a charge has been answered. */
  private final class Link implements Store {
    private Store reach() {
      if (down) {
        throw new StoreException("down");
      }
      return remote;
    }

    @Override
    public void charge(List<Charge> charges) {
      remote.charge(charges);
      reach();
    }

    @Override
    public void look(Charge charge) {
      reach().look(charge);
    }

    @Override
    public void settle(Charge charge, long cost, boolean awaited) {
      reach().settle(charge, cost, awaited);
    }

    @Override
    public void ban(Policy policy, Key key, Duration duration) {
      reach().ban(policy, key, duration);
    }

    @Override
    public boolean reset(Policy policy, Key key) {
      return reach().reset(policy, key);
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
