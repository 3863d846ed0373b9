package dev.sluice.internal.store;

import static dev.sluice.internal.store.StoreContract.limit;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What the guard on invented keys must do in front of every store.
public abstract class GuardContract {
  protected static final Key HOME = new Key(Key.ADDRESS, "203.0.113.7");
  protected static final Key AWAY = new Key(Key.ADDRESS, "203.0.113.8");
  protected static final Policy HOURLY = limit("2/h").build();

  private static final Key.Kind HEADER = Key.Kind.of("header:x-key");

  private final AtomicLong clock = new AtomicLong(StoreContract.nanos(StoreContract.START));
  protected final MemoryStore local = new MemoryStore(1 << 20, clock::get);
  protected Store store;
  protected int keysPerAddress = 3;

  /// Opens an empty store with a guard in front, which keeps its places in `local`.
  protected abstract Store open(LongSupplier clock);

  @BeforeEach
  protected final void openStore() {
    store = open(clock::get);
  }

  @AfterEach
  protected final void closeStore() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/h", "2/h burst 2", "2/calendar-day", "9/min, 2/h"})
  void anAddressStandsInForKeysBeyondItsPlaces(String limits) {
    keysPerAddress = 100;
    Policy policy = limit(limits).build();
    send(policy, "customer", AWAY);
    List<Charge> flood =
        IntStream.range(0, 500).mapToObj(i -> send(policy, "k" + i, HOME)).toList();
    assertThat(flood.subList(0, 102)).allMatch(Charge::allowed);
    assertThat(flood.subList(102, 500)).noneMatch(Charge::allowed);
    assertThat(flood.subList(0, 100)).noneMatch(Charge::addressStoodIn);
    assertThat(flood.subList(100, 500)).allMatch(c -> c.addressStoodIn() && c.key().equals(HOME));

    assertThat(List.of(send(policy, "customer", HOME), send(policy, "k0", HOME)))
        .allMatch(charge -> charge.taken() && !charge.addressStoodIn() && charge.remaining() == 0);
    assertThat(send(policy, "k499", AWAY).remaining()).isEqualTo(1);
  }

  @Test
  void aPrivateClientIsLeftAlone() {
    assertThat(newKeysTaken(HOURLY, "k", null)).isEqualTo(10);
  }

  @Test
  void eachRuleHasItsOwnPlaces() {
    assertThat(newKeysTaken(HOURLY, "k", HOME)).isEqualTo(3);
    assertThat(newKeysTaken(limit("2/h").named("other").build(), "k", HOME)).isEqualTo(3);
  }

  @Test
  void aKeyThatHasACountTakesNoPlace() {
    for (int i = 0; i < 10; i++) {
      send(HOURLY, "known" + i, null);
      send(HOURLY, "known" + i, HOME);
    }
    assertThat(newKeysTaken(HOURLY, "k", HOME)).isEqualTo(3);
  }

  @Test
  void aLockedOutKeyIsNotNew() {
    Policy policy = limit("1/s").lockout(ofMinutes(30)).build();
    send(policy, "guess", AWAY);
    send(policy, "guess", AWAY);
    pass(ofMinutes(1));
    assertThat(newKeysTaken(policy, "k", HOME)).isEqualTo(3);
    assertThat(send(policy, "guess", HOME).retryAfter()).isEqualTo(ofMinutes(29));
  }

  @Test
  void aPlaceIsFreeAsSoonAsItsKeyIsWhole() {
    Policy policy = limit("5/s, 9/min").build();
    assertThat(newKeysTaken(policy, "a", HOME)).isEqualTo(3);
    pass(ofMillis(59_999));
    assertThat(newKeysTaken(policy, "b", HOME)).isZero();
    pass(ofMillis(1));
    assertThat(newKeysTaken(policy, "c", HOME)).isEqualTo(3);
  }

  @Test
  void aKeyInUseHoldsItsPlaceForTenMinutesWhoeverUsesIt() {
    Policy policy = limit("9/min").build();
    newKeysTaken(policy, "a", HOME);
    for (int step = 1; step < 20; step++) {
      pass(ofSeconds(30));
      send(policy, "a0", HOME);
      send(policy, "a1", AWAY);
      send(policy, "a2", null);
      assertThat(newKeysTaken(policy, "b", HOME)).isZero();
    }
    pass(ofSeconds(30));
    assertThat(newKeysTaken(policy, "b", HOME)).isEqualTo(3);
  }

  @Test
  void aKeyHoldsItsPlaceUnderAnotherPlan() {
    newKeysTaken(HOURLY, "a", HOME);
    assertThat(newKeysTaken(limit("50/min burst 9").build(), "b", HOME)).isZero();
  }

  @Test
  void aRefundOrResetThatMakesAKeyWholeFreesItsPlace() {
    Charge first = send(HOURLY, "twice", HOME);
    Charge second = send(HOURLY, "twice", HOME);
    assertThat(newKeysTaken(HOURLY, "a", HOME)).isEqualTo(2);
    first.refund();
    assertThat(newKeysTaken(HOURLY, "b", HOME)).isZero();
    second.refund();
    assertThat(newKeysTaken(HOURLY, "c", HOME)).isEqualTo(1);
    store.reset(HOURLY, new Key(HEADER, "a0"));
    assertThat(newKeysTaken(HOURLY, "d", HOME)).isEqualTo(1);
  }

  @Test
  void aKeyHoldsItsPlaceUntilItsFinalCostHasRefilled() {
    Policy policy = limit("1/s burst 100").build();
    IntStream.range(0, 3).forEach(i -> send(policy, "a" + i, HOME).settle(60));
    pass(ofSeconds(59));
    assertThat(newKeysTaken(policy, "b", HOME)).isZero();
    pass(ofSeconds(1));
    assertThat(newKeysTaken(policy, "c", HOME)).isEqualTo(3);
  }

  @Test
  void anOfficeOfLightUsersNeverMeetsTheGuard() {
    keysPerAddress = 100;
    Policy policy = limit("100/min burst 100").build();
    for (int request = 0; request < 900; request++) {
      pass(ofMillis(10));
      assertThat(send(policy, "user" + request % 300, HOME).addressStoodIn()).isFalse();
    }
  }

  @Test
  void aStageIsTakenOnceOrNotAtAll() {
    Policy all = limit("100/h").named("all").build();
    Policy trial = limit("1/h").named("trial").dryRun(true).build();
    Key everyone = new Key(Key.GLOBAL, "");
    Charge last = null;
    for (int i = 0; i < 10; i++) {
      last = new Charge(all, everyone, 1);
      store.charge(List.of(last, guarded(HOURLY, "k" + i, HOME), guarded(trial, "t" + i, HOME)));
      assertThat(last.taken()).isEqualTo(i < 5);
    }
    assertThat(last.remaining()).isEqualTo(95);
  }

  @Test
  void aStageThatAnotherRuleRefusesTakesNoPlace() {
    Policy shut = limit("1/h").named("shut").build();
    for (int i = 0; i < 10; i++) {
      store.charge(List.of(guarded(HOURLY, "a" + i, HOME), new Charge(shut, HOME, 2)));
    }
    assertThat(newKeysTaken(HOURLY, "b", HOME)).isEqualTo(3);
  }

  @Test
  void aLookAgreesWithAChargeAndTakesNoPlace() {
    assertThat(look("early").addressStoodIn()).isFalse();
    assertThat(newKeysTaken(HOURLY, "k", HOME)).isEqualTo(3);
    assertThat(look("late")).matches(charge -> charge.addressStoodIn() && !charge.allowed());
    assertThat(look("k0")).matches(charge -> !charge.addressStoodIn() && charge.allowed());
  }

  @Test
  void parallelRequestsGetExactlyThePlaces() {
    keysPerAddress = 20;
    Policy plenty = limit("1000/h").build();
    Policy second = limit("1000/h").named("second").build();
    IntStream.range(0, 50).forEach(i -> send(plenty, "known" + i, null));
    IntStream.range(0, 50).forEach(i -> send(second, "known" + i, null));
    for (int round = 0; round < 4; round++) {
      Key address = new Key(Key.ADDRESS, "198.51.100." + round);
      List<List<Charge>> stages =
          inParallel(i -> {
            String value = i % 2 == 0 ? "known" + i % 50 : address.value() + "/" + i / 4;
            List<Charge> stage =
                List.of(guarded(plenty, value, address), guarded(second, value, address));
            store.charge(i % 3 == 0 ? stage.reversed() : stage);
            return stage;
          });
      for (int rule = 0; rule < 2; rule++) {
        int index = rule;
        List<Key> keys = stages.stream().map(stage -> stage.get(index).key()).toList();
        assertThat(keys.stream().filter(key -> key.value().startsWith("known"))).hasSize(100);
        assertThat(keys.stream().filter(key -> key.value().contains("/")).distinct()).hasSize(20);
      }
    }
  }

  private static <T> List<T> inParallel(IntFunction<T> work) {
    try (ExecutorService threads = Executors.newFixedThreadPool(24)) {
      List<CompletableFuture<T>> results =
          IntStream.range(0, 200)
              .mapToObj(i -> CompletableFuture.supplyAsync(() -> work.apply(i), threads))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    }
  }

  private void pass(Duration time) {
    clock.addAndGet(time.toNanos());
  }

  /// Sends ten new keys, and returns how many of them got an allowance of their own.
  protected final long newKeysTaken(Policy policy, String prefix, Key address) {
    return IntStream.range(0, 10)
        .filter(i -> !send(policy, prefix + i, address).addressStoodIn())
        .count();
  }

  protected final Charge send(Policy policy, String value, Key address) {
    Charge charge = guarded(policy, value, address);
    store.charge(charge);
    return charge;
  }

  private Charge look(String value) {
    Charge charge = guarded(HOURLY, value, HOME);
    store.look(charge);
    return charge;
  }

  protected final Charge guarded(Policy policy, String value, Key address) {
    Charge charge = new Charge(policy, new Key(HEADER, value), 1);
    charge.guard(keysPerAddress, () -> address);
    return charge;
  }
}
