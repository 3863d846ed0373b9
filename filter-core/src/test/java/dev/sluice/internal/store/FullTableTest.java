package dev.sluice.internal.store;

import static dev.sluice.internal.store.Policies.passes;
import static dev.sluice.internal.store.Policies.remaining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the memory store does at, and after, its budget. */
class FullTableTest {
  private static final long MB = 1 << 20;

  private final AtomicLong now = new AtomicLong();
  private final MemoryStore store = new MemoryStore(MB, 4, now::get, new Random(1));

  private void flood(Policy policy, String prefix, int keys, int times) {
    for (int i = 0; i < keys; i++) {
      for (int time = 0; time < times; time++) {
        now.addAndGet(1_000);
        passes(store, policy, prefix + i);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SLIDING_WINDOW", "TOKEN_BUCKET", "LEAKY_BUCKET"})
  void aFloodNeitherFreesARefusedKeyNorShutsOutANewcomer(Algorithm algorithm) {
    Policy policy =
        Policies.of("r", algorithm, algorithm == Algorithm.SLIDING_WINDOW ? "2/h" : "2/h burst 2");
    flood(policy, "A", 1, 3);
    flood(policy, "other", 500_000, 1);
    assertThat(store.bytes()).isBetween(MB * 9 / 10, MB);
    assertThat(passes(store, policy, "A0")).isFalse();
    assertThat(passes(store, policy, "B")).isTrue();
    Census.Share share = store.census().get("r");
    assertThat(share.liveKeys()).isGreaterThan(15_000);
    assertThat(share.liveKeys() + share.evictions()).isEqualTo(500_002);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1/h", "1/h, 5/d"})
  void aRefusedKeyOutlastsKeysThatHaveMerelyUsedAll(String limits) {
    Policy policy = Policies.of("r", null, limits);
    flood(policy, "A", 1, 2);
    flood(policy, "other", 200_000, 1);
    assertThat(passes(store, policy, "A0")).isFalse();
  }

  @Test
  void withNoSweepsTheRecoveredKeysStillGoBeforeAnyLiveOne() {
    MemoryStore unswept = MemoryStore.forRehearsal(MB, now::get);
    Policy policy = Policies.of("r", null, "5/h");
    IntStream.range(0, 30_000).forEach(i -> passes(unswept, policy, "flood" + i));
    long evicted = unswept.census().get("r").evictions();
    assertThat(evicted).isPositive();
    now.addAndGet(TimeUnit.HOURS.toNanos(2));
    // 18,000 are live at a time, of some 21,000 that fit.
    for (int i = 0; i < 60_000; i++) {
      now.addAndGet(TimeUnit.MILLISECONDS.toNanos(200));
      passes(unswept, policy, "later" + i);
    }
    assertThat(unswept.census().get("r").evictions()).isEqualTo(evicted);
  }

  @Test
  void newcomersDoNotEvictEachOther() {
    Policy policy = Policies.of("r", null, "5/h");
    flood(policy, "old", 100_000, 2);
    int[] passed = new int[2];
    for (int i = 0; i < 500; i++) {
      passed[i % 2] += passes(store, policy, "new" + i % 2) ? 1 : 0;
    }
    assertThat(Arrays.stream(passed).boxed()).allMatch(count -> count >= 5 && count <= 7);
  }

  @Test
  void aFloodOnOneRuleTakesNothingFromAnother() {
    MemoryStore shared = new MemoryStore(8 * MB, now::get);
    Policy quota = StoreContract.limit("100/calendar-month").named("quota").build();
    Policy login = StoreContract.limit("1/h").named("login").lockout(Duration.ofDays(1)).build();
    List<Integer> parts = List.of(10, 50, 100);
    for (int i = 0; i < 200; i++) {
      for (int used : parts) {
        shared.charge(new Charge(quota, new Key(Key.GIVEN, used + "/" + i), used));
      }
      passes(shared, login, "locked" + i);
      passes(shared, login, "locked" + i);
    }
    Policy flooded = Policies.of("flooded", null, "1/h");
    for (int i = 0; i < 4_000_000; i++) {
      passes(shared, flooded, "key" + i / 2);
    }
    assertThat(shared.bytes()).isBetween(7 * MB, 8 * MB);
    now.addAndGet(TimeUnit.HOURS.toNanos(2));
    for (int i = 0; i < 200; i++) {
      for (int used : parts) {
        assertThat(remaining(shared, quota, used + "/" + i)).isEqualTo(100 - used);
      }
      assertThat(passes(shared, login, "locked" + i)).isFalse();
    }
  }

  @Test
  void rulesThatWantMoreSplitWhatTheOthersLeave() {
    flood(Policies.of("first", null, "1/h"), "key", 50_000, 2);
    flood(Policies.of("small", null, "1000/h burst 1000"), "key", 5_000, 1);
    flood(Policies.of("last", null, "9/h"), "key", 100_000, 1);
    Map<String, Census.Share> census = store.census();
    assertThat(census.get("small")).isEqualTo(new Census.Share(5_000, 0));
    assertThat(census.get("first").liveKeys())
        .isGreaterThan(7_000)
        .isCloseTo(census.get("last").liveKeys(), within(10L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/h", "100/d burst 100", "1000/calendar-month"})
  void keysThatCameOnceNeverPushOutKeysThatReturned(String limits) {
    Policy policy = Policies.of("r", null, limits);
    int regulars = limits.equals("2/h") ? 6_000 : 17_000; // Four fifths of what there is room for.
    flood(policy, "regular", regulars, 2);
    flood(policy, "once", 200_000, 1);
    long left = policy.longest().capacity() - 2;
    assertThat(IntStream.range(0, regulars))
        .allMatch(i -> remaining(store, policy, "regular" + i) == left);
  }

  @Test
  void settlingAChargeIsNoSecondVisit() {
    Policy policy = Policies.of("r", null, "100/d burst 100");
    flood(policy, "regular", 17_000, 2);
    for (int i = 0; i < 50_000; i++) {
      Charge once = new Charge(policy, new Key(Key.GIVEN, "once" + i), 10);
      store.charge(once);
      once.settle(i % 2 == 0 ? 5 : 20);
    }
    assertThat(IntStream.range(0, 17_000))
        .allMatch(i -> remaining(store, policy, "regular" + i) == 98);
  }

  @Test
  void keysThatReturnedPushOutTheLeastUsedOfTheirKind() {
    Policy policy = Policies.of("r", null, "10/d burst 10, 100/calendar-month");
    flood(policy, "refused", 200, 11);
    flood(policy, "heavy", 100, 9);
    flood(policy, "light", 100_000, 2);
    assertThat(IntStream.range(0, 200)).allMatch(i -> !passes(store, policy, "refused" + i));
    assertThat(IntStream.range(0, 100)).allMatch(i -> remaining(store, policy, "heavy" + i) == 1);
  }

  @Test
  void aNewcomerThatTookMuchOutlastsThoseThatTookLittle() {
    Policy policy = Policies.of("r", null, "1000/d");
    store.charge(new Charge(policy, new Key(Key.GIVEN, "A"), 500));
    flood(policy, "other", 100_000, 1);
    assertThat(remaining(store, policy, "A")).isEqualTo(500);
  }

  @Test
  void ofKeysUsedAlikeTheFirstToRecoverGoesFirst() {
    Policy lasting = Policies.of("r", null, "10/d");
    flood(lasting, "A", 20, 1);
    flood(Policies.of("r", null, "10/min"), "other", 100_000, 1);
    assertThat(IntStream.range(0, 20)).allMatch(i -> remaining(store, lasting, "A" + i) == 9);
  }

  @Test
  void aRefundTakesAwayTheStandingOfARefusedKey() {
    Policy policy = Policies.of("r", null, "2/h burst 2");
    Charge first = Policies.charge(policy, "A0");
    store.charge(first);
    flood(policy, "A", 1, 2);
    first.refund();
    flood(policy, "other", 200_000, 2);
    assertThat(remaining(store, policy, "A0")).isEqualTo(2);
  }

  @Test
  void recoveredKeysGoFirstAndAreNotCountedAsEvictions() {
    flood(Policies.of("brief", null, "1/s"), "old", 100_000, 1);
    long evicted = store.census().get("brief").evictions();
    now.addAndGet(TimeUnit.SECONDS.toNanos(2));
    flood(Policies.of("long", null, "100/h"), "new", 500, 1);
    assertThat(store.census())
        .containsEntry("brief", new Census.Share(0, evicted))
        .containsEntry("long", new Census.Share(500, 0));
  }

  @Test
  void slicesCountAgainstTheBudgetAndWinRoomFromSlots() {
    Policy policy = Policies.of("r", null, "100/h");
    flood(policy, "A", 1, 101);
    flood(policy, "once", 50_000, 1);
    flood(policy, "busy", 5_000, 90);
    assertThat(store.bytes()).isBetween(MB * 9 / 10, MB);
    // Some 800 busy keys, and the 1,200 newcomers that fit in a sixteenth of the room.
    assertThat(store.census().get("r").liveKeys()).isBetween(1_900L, 2_200L);
    assertThat(passes(store, policy, "A0")).isFalse();
  }

  @Test
  void keysThatRecoverAsFastAsTheyComeNeedLittleRoom() {
    flood(Policies.of("r", null, "1/ms"), "key", 200_000, 1);
    assertThat(store.bytes()).isLessThan(1_000 * 100);
  }

  @Test
  void aKeyCostsAtMost64BytesAtEverySize() {
    MemoryStore large = new MemoryStore(64 * MB, 1, now::get, new Random(1));
    Policy policy = Policies.of("r", null, "5/h");
    for (int keys = 1; keys <= 100_000; keys++) {
      passes(large, policy, "key" + keys);
      if (keys > 200 && large.bytes() > 64L * keys) {
        throw new AssertionError(large.bytes() + " bytes for " + keys + " keys");
      }
    }
    assertThat(large.census().get("r")).isEqualTo(new Census.Share(100_000, 0));
  }

  @Test
  void aMillionKeysCostAtMost48BytesEach() {
    MemoryStore large = new MemoryStore(128 * MB, now::get);
    Policy policy = Policies.of("r", null, "5/h");
    for (int key = 0; key < 1_000_000; key++) {
      passes(large, policy, "key" + key);
    }
    assertThat(large.bytes()).isLessThanOrEqualTo(48_000_000);
    assertThat(large.census().get("r")).isEqualTo(new Census.Share(1_000_000, 0));
  }

  @Test
  void memoryComesBackOnceTheKeysHaveRecovered() {
    Policy policy = Policies.of("r", null, "5/min");
    Policy slow = Policies.of("slow", null, "1/d");
    flood(slow, "kept", 20, 2);
    flood(policy, "key", 100_000, 2);
    now.addAndGet(TimeUnit.MINUTES.toNanos(2));
    flood(policy, "last", 1, 5);
    assertThat(store.bytes()).isLessThan(4_000);
    assertThat(store.census().get("slow").liveKeys()).isEqualTo(20);
  }
}
