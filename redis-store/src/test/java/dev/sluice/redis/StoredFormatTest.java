package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.nanos;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.Algorithm;
import dev.sluice.Usage;
import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nodes of different releases share one Redis, so what an earlier one wrote must still open. */
@NeedsRedis
class StoredFormatTest {
  private static final Key ALICE = user("alice");
  private static final Key PAIR = new Key(Key.Kind.of("user + ip"), "bob 192.0.2.1", "bob");
  private static final Policy API =
      limit("3/min, 7/h burst 5, 9/calendar-day").named("api").build();
  private static final Policy PACED =
      limit("1/min").algorithm(Algorithm.LEAKY_BUCKET).named("paced").build();
  private static final Policy LOGIN =
      limit("1/min").lockout(Duration.ofMinutes(15)).named("login").build();

  private static final Policy METERED =
      limit("5000000000/min, 7000000000/calendar-day").named("metered").build();
  private static final Policy BUCKET = limit("1/min burst 5").named("bucket").build();

  private final AtomicLong clock = new AtomicLong(nanos(StoreContract.START));

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final Store store = Stores.open(redis.url(), "shop", clock::get);

  private static Map<String, String> fixture(String name) throws IOException {
    try (InputStream in = StoredFormatTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1].replace(" ", "")));
    }
  }

  private Map<String, String> stored() {
    Map<String, String> stored = new HashMap<>();
    for (String key : redis.<Set<String>>ask(jedis -> jedis.keys("*}:*:*"))) {
      stored.put(key, HexFormat.of().formatHex(redis.ask(j -> j.get(key.getBytes(UTF_8)))));
    }
    return stored;
  }

  private void load(String name) throws IOException {
    fixture(name)
        .forEach((key, hex) ->
            redis.tell(j -> j.set(key.getBytes(UTF_8), HexFormat.of().parseHex(hex))));
  }

  @Test
  void writesWhatTheFixtureHolds() throws IOException {
    charge(store, API, ALICE);
    clock.addAndGet(TimeUnit.SECONDS.toNanos(10));
    charge(store, API, ALICE);
    charge(store, PACED, ALICE);
    store.reset(LOGIN, user("bob"));
    charge(store, LOGIN, PAIR);
    charge(store, LOGIN, PAIR);
    // All but the lockout, which now also tells its length.
    Map<String, String> expected = new HashMap<>(fixture("format-1.txt"));
    String length = HexFormat.of().toHexDigits(Double.doubleToLongBits(900_000));
    expected.replaceAll((key, hex) ->
        key.endsWith(":lockout") ? hex.substring(0, 32) + length + hex.substring(48) : hex);
    assertThat(stored()).isEqualTo(expected);
  }

  @Test
  void goesOnFromWhatTheFixtureHolds() throws IOException {
    load("format-1.txt");
    clock.addAndGet(TimeUnit.SECONDS.toNanos(20));
    assertThat(charge(store, limit("7/h burst 5").named("api").build(), ALICE).remaining())
        .isEqualTo(2);
    assertThat(charge(store, limit("9/calendar-day").named("api").build(), ALICE).remaining())
        .isEqualTo(6);
    assertThat(charge(store, API, ALICE).remaining()).isZero();
    assertThat(charge(store, API, ALICE).retryAfter()).isEqualTo(Duration.ofSeconds(40));
    assertThat(charge(store, PACED, ALICE).retryAfter()).isEqualTo(Duration.ofSeconds(50));
    assertThat(charge(store, LOGIN, PAIR).retryAfter()).isEqualTo(Duration.ofSeconds(890));
  }

  @Test
  void writesWhatTheFixtureOfAdditionsHolds() throws IOException {
    charge(store, METERED, ALICE).settle(12_000_000_000L);
    Charge early = charge(store, BUCKET, ALICE);
    clock.addAndGet(TimeUnit.SECONDS.toNanos(10));
    charge(store, BUCKET, ALICE);
    early.refund();
    charge(store, BUCKET, ALICE);
    Charge running = new Charge(LOGIN, ALICE, 1);
    running.settleLater();
    store.charge(running);
    store.ban(LOGIN, user("bob"), Duration.ofHours(2));
    charge(store, limit("3/min").named("default").build().unnamed(), ALICE);
    assertThat(stored()).isEqualTo(fixture("format-1-additions.txt"));
  }

  @Test
  void goesOnFromWhatTheFixtureOfAdditionsHolds() throws IOException {
    load("format-1-additions.txt");
    clock.addAndGet(TimeUnit.SECONDS.toNanos(20));
    assertThat(store.usage(METERED, ALICE))
        .extracting(Usage::used, Usage::resetAfter)
        .containsExactly(
            tuple(12_000_000_000L, Duration.ofSeconds(160)),
            tuple(12_000_000_000L, Duration.ofHours(38).minusSeconds(20)));
    assertThat(charge(store, BUCKET, ALICE).remaining()).isEqualTo(2);
    assertThat(charge(store, LOGIN, ALICE).retryAfter()).isEqualTo(Duration.ofSeconds(1));
    assertThat(charge(store, LOGIN, user("bob")).retryAfter()).isEqualTo(Duration.ofSeconds(7_190));
    Policy unnamed = limit("3/min").named("default").build().unnamed();
    assertThat(charge(store, unnamed, ALICE).remaining()).isEqualTo(1);
  }

  @Test
  void unnamedLimitersStartFromTheCountThatTheySharedAndThenGoApart() throws IOException {
    load("format-1.txt");
    clock.addAndGet(TimeUnit.SECONDS.toNanos(20));
    Policy small = limit("3/min").named("api").build().unnamed();
    Policy large = limit("9/min").named("api").build().unnamed();
    assertThat(charge(store, large, ALICE).remaining()).isEqualTo(6);
    assertThat(charge(store, large, ALICE).remaining()).isEqualTo(5);
    assertThat(charge(store, small, ALICE).allowed()).isTrue();
    store.reset(large, ALICE);
    assertThat(charge(store, large, ALICE).remaining()).isEqualTo(8);
    assertThat(charge(store, small, ALICE).allowed()).isFalse();
  }
}
