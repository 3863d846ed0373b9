package dev.sluice.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.store.GuardContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Store;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@NeedsRedis
class StandaloneGuardTest extends GuardContract {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @Override
  protected Store open(LongSupplier clock) {
    return Stores.guarded(REDIS.url(), local, clock);
  }

  @Test
  void aKnownKeyTakesOneTripEvenFromAFullAddressAndSoDoesANewOneWithPlacesToSpare() {
    newKeysTaken(HOURLY, "k", HOME);
    long before = REDIS.calls("evalsha");
    assertThat(send(HOURLY, "k0", HOME).taken()).isTrue();
    assertThat(send(HOURLY, "new", AWAY).taken()).isTrue();
    assertThat(REDIS.calls("evalsha") - before).isEqualTo(2);
  }
}
