package dev.sluice.redis;

import dev.sluice.internal.store.StoreContract;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisCluster;
import dev.sluice.spi.Store;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

@NeedsRedis
@Tag("slow")
class ClusterContractTest extends StoreContract {
  @AutoClose private static final RedisCluster CLUSTER = RedisCluster.start();

  @Override
  protected Store open(LongSupplier clock) {
    return Stores.open(CLUSTER.url(), Stores.freshNamespace(), clock);
  }
}
