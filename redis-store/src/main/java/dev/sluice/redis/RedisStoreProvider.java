package dev.sluice.redis;

import dev.sluice.spi.Store;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;

/** Found by the core when {@code store} is a Redis URL. Applications have no need to name it. */
public final class RedisStoreProvider implements StoreProvider {
  @Override
  public void check(String url) {
    Tls.options(RedisUrl.parse(url));
  }

  @Override
  public Store open(StoreSettings settings) {
    return new RedisStore(settings);
  }
}
