package dev.sluice.redis;

import dev.sluice.internal.store.GuardContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisCluster;
import dev.sluice.spi.Store;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;

@NeedsRedis
class ClusterGuardTest extends GuardContract {
  @AutoClose private static final RedisCluster CLUSTER = RedisCluster.start();

  @Override
  protected Store open(LongSupplier clock) {
    return Stores.guarded(CLUSTER.url(), local, clock);
  }
}
