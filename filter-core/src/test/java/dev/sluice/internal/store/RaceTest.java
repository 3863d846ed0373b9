package dev.sluice.internal.store;

import static dev.sluice.internal.store.Policies.charge;
import static dev.sluice.internal.store.Policies.passes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RaceTest {
  private static int passedOf(
      ExecutorService threads, int tasks, IntFunction<Boolean> attempt, int attemptsEach)
      throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    List<Future<Long>> results = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      int first = task * attemptsEach;
      results.add(
          threads.submit(() -> {
            go.await();
            return IntStream.range(first, first + attemptsEach).filter(attempt::apply).count();
          }));
    }
    go.countDown();
    int passed = 0;
    for (Future<Long> result : results) {
      passed += result.get(60, TimeUnit.SECONDS).intValue();
    }
    threads.shutdown();
    return passed;
  }

  private static int passedOf(IntFunction<Boolean> attempt) throws Exception {
    return passedOf(Executors.newFixedThreadPool(8), 8, attempt, 20_000);
  }

  private static Policy policy(Algorithm algorithm, int count) {
    return Policies.of(
        "r",
        algorithm,
        algorithm == Algorithm.SLIDING_WINDOW ? count + "/d" : "1/d burst " + count);
  }

  @ParameterizedTest
  @EnumSource(names = {"SLIDING_WINDOW", "TOKEN_BUCKET", "LEAKY_BUCKET"})
  void threadsOnOneKeyPassExactlyTheLimit(Algorithm algorithm) throws Exception {
    MemoryStore store = new MemoryStore(1 << 20, null);
    Policy policy = policy(algorithm, 30_000);
    assertThat(passedOf(i -> passes(store, policy, "one"))).isEqualTo(30_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"SLIDING_WINDOW", "TOKEN_BUCKET", "LEAKY_BUCKET"})
  void threadsOnAGrowingTablePassExactlyTheLimit(Algorithm algorithm) throws Exception {
    MemoryStore store = new MemoryStore(64 << 20, 2, null, new Random(1));
    Policy policy = policy(algorithm, 3);
    assertThat(passedOf(i -> passes(store, policy, "key" + i % 20_000))).isEqualTo(60_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"SLIDING_WINDOW", "TOKEN_BUCKET", "LEAKY_BUCKET"})
  void threadsOnAnEvictingTablePassExactlyTheLimit(Algorithm algorithm) throws Exception {
    MemoryStore store = new MemoryStore(MemoryStore.MIN_BYTES, null);
    Policy policy = policy(algorithm, 30_000);
    assertThat(passedOf(i -> passes(store, policy, "hot") && passes(store, policy, "cold" + i)))
        .isEqualTo(30_000);
    assertThat(store.census().get("r").evictions()).isGreaterThan(20_000);
  }

  @Test
  void threadsChargingTwoRulesInEitherOrderTakeBothOrNeither() throws Exception {
    twoRules(Executors.newFixedThreadPool(8), 8, 12_500);
  }

  @Test
  void tenThousandVirtualThreadsGetExactCounts() throws Exception {
    twoRules(Executors.newVirtualThreadPerTaskExecutor(), 10_000, 10);
  }

  private static void twoRules(ExecutorService threads, int tasks, int attemptsEach)
      throws Exception {
    MemoryStore store = new MemoryStore(64 << 20, null);
    Policy all = Policies.of("all", null, "1000000/d");
    Policy each = Policies.of("each", null, "500/d");
    IntFunction<Boolean> attempt =
        i -> {
          List<Charge> both =
              new ArrayList<>(List.of(charge(all, ""), charge(each, "key" + i % 100)));
          Collections.rotate(both, i / 100);
          store.charge(both);
          return both.get(0).taken() || both.get(1).taken();
        };
    assertThat(passedOf(threads, tasks, attempt, attemptsEach)).isEqualTo(50_000);
    Charge look = charge(all, "");
    store.look(look);
    assertThat(look.remaining()).isEqualTo(950_000);
  }
}
