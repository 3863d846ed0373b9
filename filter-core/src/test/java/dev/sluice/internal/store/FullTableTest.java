package dev.sluice.internal.store;

import static dev.sluice.internal.store.Policies.passes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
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
  void theShareOfALimitDecidesWhoGoesNotTheCount() {
    Policy strict = Policies.of("strict", null, "2/h");
    flood(strict, "A", 1, 1);
    flood(Policies.of("loose", Algorithm.TOKEN_BUCKET, "1000/d"), "other", 100_000, 3);
    assertThat(store.census().get("strict")).isEqualTo(new Census.Share(1, 0));
  }

  @Test
  void aKeyNearItsLimitOutlastsLightKeysThatWouldLiveLonger() {
    flood(Policies.of("brief", null, "10/min"), "A", 1, 9);
    flood(Policies.of("long", null, "10/d"), "other", 100_000, 1);
    assertThat(store.census().get("brief")).isEqualTo(new Census.Share(1, 0));
  }

  @Test
  void ofKeysUsedAlikeTheFirstToRecoverGoesFirst() {
    flood(Policies.of("long", null, "10/d"), "A", 20, 1);
    flood(Policies.of("brief", null, "10/min"), "other", 100_000, 1);
    assertThat(store.census().get("long")).isEqualTo(new Census.Share(20, 0));
  }

  @Test
  void aRefundTakesAwayTheStandingOfARefusedKey() {
    Policy policy = Policies.of("brief", null, "2/min");
    Charge first = Policies.charge(policy, "A0");
    store.charge(first);
    flood(policy, "A", 1, 2);
    first.refund();
    flood(Policies.of("long", null, "1/d"), "other", 200_000, 1);
    assertThat(store.census().get("brief")).isEqualTo(new Census.Share(0, 1));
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
    assertThat(store.census().get("r").liveKeys()).isBetween(700L, 1_000L);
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
