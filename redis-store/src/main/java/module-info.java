/** Lets the nodes of an application share their counts in Redis. */
@SuppressWarnings({
  "requires-automatic",
  "requires-transitive-automatic"
}) // Lettuce and Reactor name their modules in their manifests.
module dev.sluice.redis {
  requires static org.jspecify;
  requires transitive dev.sluice;
  requires transitive lettuce.core;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires reactor.core;

  exports dev.sluice.redis;

  provides dev.sluice.spi.StoreProvider with
      dev.sluice.redis.RedisStoreProvider;
}
