package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.nanos;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.Usage;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts random histories to the script and to the memory store, which must answer alike. */
@NeedsRedis
class DifferentialTest {
  private static final long DAY_MILLIS = 86_400_000;
  private static final Key.Kind PAIR = Key.Kind.of("user + ip");
  private static final List<Key> KEYS =
      List.of(user("a"), new Key(PAIR, "a 1", "a"), new Key(PAIR, "a 2", "a"));

  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  /** The largest count, period, cost and step of the clock in a history. */
  private record Scale(long count, long periodMillis, long cost, long stepMicros) {}

  private record Twins(Charge inMemory, Charge inRedis) {}

  private final AtomicLong clock = new AtomicLong(StoreContract.nanos(StoreContract.START));
  private final List<Twins> unsettled = new ArrayList<>();
  private final Store memory = new MemoryStore(256 << 10, clock::get);

  @AutoClose
  private final Store redis =
      Stores.open(Stores.settings(REDIS.url(), Stores.freshNamespace(), clock::get), clock::get, 0);

  private Random random;
  private Scale scale;

  static IntStream seeds() {
    return IntStream.range(0, 25);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreeOnSmallLimits(int seed) {
    compare(seed, new Scale(12, 60_000, 3, 20_000_000));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreeWhereDoublesWouldLoseBits(int seed) {
    compare(seed, new Scale(1_000_000_000, 366 * DAY_MILLIS, 1_000_000, DAY_MILLIS * 1_000));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreeOnTheLargestCountsAndCosts(int seed) {
    long most = Charge.MAX_COST;
    compare(
        seed,
        new Scale(
            most,
            seed % 2 == 0 ? 366 * DAY_MILLIS : 60_000,
            most / 20,
            seed % 2 == 0 ? DAY_MILLIS * 1_000 : 2_000_000));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void agreeOnWindowsTooLongToReadWhole(int seed) {
    random = new Random(seed);
    scale = new Scale(0, 0, 3, 100_000);
    List<Policy> plans =
        Stream.of("300/10s", "250/10s", "150/10s").map(l -> limit(l).slices(200).build()).toList();
    for (int i = 0; i < 1_500; i++) {
      step(List.of(plans), false);
    }
  }

  private void compare(int seed, Scale scale) {
    this.random = new Random(seed * 7_919L + scale.periodMillis);
    this.scale = scale;
    List<List<Policy>> rules =
        IntStream.range(0, 1 + random.nextInt(3)).mapToObj(i -> plans("rule" + i)).toList();
    for (int i = 0; i < 300; i++) {
      step(rules, true);
    }
  }

  /** Two plans of one rule: the same counters under different counts. */
  private List<Policy> plans(String name) {
    Algorithm algorithm =
        pick(List.of(Algorithm.SLIDING_WINDOW, Algorithm.TOKEN_BUCKET, Algorithm.LEAKY_BUCKET));
    List<String> periods = new ArrayList<>(List.of(large(scale.periodMillis) + "ms"));
    if (random.nextInt(3) == 0) {
      periods.add(
          pick(List.of("calendar-minute", "calendar-week", "calendar-month from 30", "2min")));
    }
    Duration lockout = Duration.ofMillis(random.nextInt(3) == 0 ? large(scale.periodMillis) : 0);
    boolean dryRun = random.nextInt(5) == 0;
    int slices = (int) upTo(20);
    List<Policy> plans = new ArrayList<>();
    for (int plan = 0; plan < 2; plan++) {
      List<String> limits = new ArrayList<>();
      for (String period : periods) {
        long count = large(scale.count);
        boolean bursts = limits.isEmpty() && algorithm != Algorithm.SLIDING_WINDOW;
        long burst = large(Math.min(scale.count, 99 * count));
        String delay = algorithm == Algorithm.LEAKY_BUCKET ? " delay " + upTo(burst) : "";
        limits.add(count + "/" + period + (bursts ? " burst " + burst + delay : ""));
      }
      var spec = limit(String.join(", ", limits)).named(name).algorithm(algorithm);
      plans.add(spec.slices(slices).lockout(lockout).dryRun(dryRun).zone("Europe/Berlin").build());
    }
    return plans;
  }

  private void step(List<List<Policy>> rules, boolean mixed) {
    if (random.nextInt(4) > 0) {
      long micros = random.nextBoolean() ? upTo(scale.stepMicros) : large(scale.stepMicros);
      clock.addAndGet(1_000 * micros);
    }
    Key key = mixed ? pick(KEYS) : KEYS.get(0);
    int action = random.nextInt(40);
    if (action == 0 && mixed) {
      Policy policy = pick(pick(rules));
      assertThat(redis.reset(policy, key)).isEqualTo(memory.reset(policy, key));
    } else if (action == 1 && mixed) {
      Policy policy = pick(pick(rules));
      if (policy.lockoutNanos() > 0 && random.nextBoolean()) {
        Duration length = Duration.ofMillis(upTo(scale.periodMillis));
        memory.ban(policy, key, length);
        redis.ban(policy, key, length);
      }
      assertThat(redis.usage(policy, key).stream().map(Usage::used).toList())
          .isEqualTo(memory.usage(policy, key).stream().map(Usage::used).toList());
    } else if (action < 4) {
      Twins look = twins(pick(pick(rules)), key);
      memory.look(look.inMemory);
      redis.look(look.inRedis);
      assertAlike(look);
    } else if (action < 12 && !unsettled.isEmpty()) {
      Twins twins = unsettled.remove(unsettled.size() - (int) upTo(unsettled.size()));
      long cost = upTo(Math.min(Charge.MAX_COST, 20 * scale.cost));
      Consumer<Charge> settle =
          pick(List.of(Charge::refund, Charge::keep, charge -> charge.settle(cost)));
      settle.accept(twins.inMemory);
      settle.accept(twins.inRedis);
    } else {
      List<Twins> stage =
          rules.stream()
              .skip(random.nextInt(rules.size()))
              .map(plans -> twins(pick(plans), key))
              .toList();
      memory.charge(stage.stream().map(Twins::inMemory).toList());
      redis.charge(stage.stream().map(Twins::inRedis).toList());
      stage.forEach(DifferentialTest::assertAlike);
      stage.stream().filter(twins -> twins.inMemory.taken()).forEach(unsettled::add);
    }
  }

  private Twins twins(Policy policy, Key key) {
    long cost = random.nextBoolean() ? upTo(scale.cost + 1) - 1 : large(scale.cost);
    Twins twins = new Twins(new Charge(policy, key, cost), new Charge(policy, key, cost));
    if (random.nextInt(3) == 0) {
      twins.inMemory.settleLater();
      twins.inRedis.settleLater();
    }
    if (random.nextInt(5) == 0) {
      long patience = 1_000 * (upTo(scale.stepMicros) - 1);
      twins.inMemory.limitDelay(patience);
      twins.inRedis.limitDelay(patience);
    }
    return twins;
  }

  private static void assertAlike(Twins twins) {
    assertThat(describe(twins.inRedis, nanos -> nanos))
        .as(() -> twins.inMemory.decidingLimit().toString())
        .isEqualTo(describe(twins.inMemory, nanos -> Micros.toNanos((double) Micros.up(nanos))));
  }

  private static Map<String, Object> describe(Charge charge, UnaryOperator<Long> round) {
    return Map.of(
        "taken", charge.taken(),
        "decidedAt", charge.decidedAt(),
        "limit", charge.limit(),
        "remaining", charge.remaining(),
        "wait", round.apply(charge.waitNanos()),
        "reset", round.apply(charge.resetNanos()),
        "next", round.apply(charge.nextNanos()),
        "delay", round.apply(charge.delayNanos()));
  }

  /** From 1 to {@code most}, with every order of magnitude as likely as any other. */
  private long upTo(long most) {
    return Math.min(most, (long) Math.pow(most + 1.0, random.nextDouble()));
  }

  /** From 1 to {@code most}, and mostly within a few orders of magnitude of it. */
  private long large(long most) {
    return 1 + random.nextLong(Math.max(1, most / upTo(Math.min(most / 4 + 1, 1_000))));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
