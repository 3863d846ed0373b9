package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.nanos;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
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

/** Nodes of different releases share one Redis, so a change here needs a new format number. */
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

  private final AtomicLong clock = new AtomicLong(nanos(StoreContract.START));

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final Store store = Stores.open(redis.url(), "shop", clock::get);

  private static Map<String, String> fixture() throws IOException {
    try (InputStream in = StoredFormatTest.class.getResourceAsStream("format-1.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1].replace(" ", "")));
    }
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
    Map<String, String> stored = new HashMap<>();
    for (String key : redis.<Set<String>>ask(jedis -> jedis.keys("*}:*:*"))) {
      stored.put(key, HexFormat.of().formatHex(redis.ask(j -> j.get(key.getBytes(UTF_8)))));
    }
    assertThat(stored).isEqualTo(fixture());
  }

  @Test
  void goesOnFromWhatTheFixtureHolds() throws IOException {
    fixture()
        .forEach((key, hex) ->
            redis.tell(j -> j.set(key.getBytes(UTF_8), HexFormat.of().parseHex(hex))));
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
}
