package dev.sluice.redis;

import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spi.Store;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;

@NeedsRedis
class StandaloneContractTest extends StoreContract {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @Override
  protected Store open(LongSupplier clock) {
    return Stores.open(REDIS.url(), Stores.freshNamespace(), clock);
  }
}
