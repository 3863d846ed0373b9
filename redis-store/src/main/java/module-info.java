/** Lets the nodes of an application share their counts in Redis. */
@SuppressWarnings("requires-automatic") // Jedis names its module in its manifest.
module dev.sluice.redis {
  requires static org.jspecify;
  requires dev.sluice;
  requires redis.clients.jedis;

  provides dev.sluice.spi.StoreProvider with
      dev.sluice.redis.RedisStoreProvider;
}
