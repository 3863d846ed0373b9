package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// A queue or a pause on the node is no outage.
@NeedsRedis
class BusyNodeTest {
  private static final Duration TIMEOUT = Duration.ofMillis(250);

  @AutoClose private final RedisServer redis = RedisServer.start();

  private static List<Charge> onVirtualThreads(int count, IntFunction<Charge> request) {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      return IntStream.range(0, count)
          .mapToObj(i -> CompletableFuture.supplyAsync(() -> request.apply(i), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    }
  }

  @Test
  void pauseOfTheThreadThatReadsRepliesFailsNoCall() {
    AtomicInteger heard = new AtomicInteger();
    var settings = new StoreSettings(redis.url(), "shop", TIMEOUT, 1 << 20, null);
    try (RemoteStore store = new RedisStoreProvider().open(settings)) {
      store.listen(
          new RemoteStore.Listener() {
            @Override
            public void heard(Policy policy, Key key, List<RemoteStore.Count> counts, long locked) {
              if (heard.incrementAndGet() == 300) {
                LockSupport.parkNanos(3 * TIMEOUT.toNanos());
              }
            }

            @Override
            public void settled(Charge charge, long cost, long lockedNanos) {}
          });
      Policy policy = limit("1/h").build();
      assertThat(onVirtualThreads(2_000, i -> charge(store, policy, user("u" + i))))
          .allMatch(Charge::taken);
      assertThat(heard).hasValue(2_000);
    }
  }

  @Test
  void floodOfAUsedUpQuotaWithRefundsGetsNothing() {
    Policy quota = Stores.local(limit("100/calendar-month"));
    try (Store other = Stores.open(redis.url(), "shop");
        Store node = Stores.node(redis.url(), TIMEOUT)) {
      other.charge(new Charge(quota, user("alice"), 100));
      IntFunction<Charge> request =
          _ -> {
            Charge charge = new Charge(quota, user("alice"), 1);
            charge.settleLater();
            node.charge(charge);
            return charge;
          };
      assertThat(onVirtualThreads(10_000, request)).noneMatch(Charge::allowed);
    }
  }

  @Test
  @Tag("slow")
  void aHundredThousandVirtualThreadsAreCountedExactlyInRedis() {
    Policy policy = Stores.local(limit("20/h"));
    try (Store node = Stores.node(redis.url(), TIMEOUT)) {
      List<Charge> all =
          onVirtualThreads(100_000, i -> charge(node, policy, user("u" + i % 2_000)));
      assertThat(all.stream().filter(Charge::degraded).count()).isZero();
      assertThat(all.stream().filter(Charge::allowed).count()).isEqualTo(40_000);
    }
  }
}
