package dev.sluice.redis;

import dev.sluice.internal.store.Store;
import dev.sluice.internal.store.StoreProvider;
import dev.sluice.internal.store.StoreSettings;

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
