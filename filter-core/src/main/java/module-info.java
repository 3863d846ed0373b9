/** Sluice's algorithms, memory store, rules and configuration. */
@SuppressWarnings("module") // The modules that the internals go to are built after this one.
module dev.sluice {
  requires static org.jspecify;
  requires java.management;

  exports dev.sluice;
  exports dev.sluice.jmx;
  exports dev.sluice.algorithm to
      dev.sluice.redis;
  exports dev.sluice.store to
      dev.sluice.redis;
  exports dev.sluice.net to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.rule to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.config to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.http to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.runtime to
      dev.sluice.servlet,
      dev.sluice.jaxrs;

  uses dev.sluice.RateLimitListener;
  uses dev.sluice.store.StoreProvider;
}
