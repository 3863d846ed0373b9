/** Sluice's algorithms, memory store, rules and configuration. */
@SuppressWarnings("module") // The modules that the internals go to are built after this one.
module dev.sluice {
  requires static org.jspecify;
  requires java.management;

  exports dev.sluice;
  exports dev.sluice.jmx;
  exports dev.sluice.spi;
  exports dev.sluice.internal.net to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.internal.rule to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.internal.config to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.internal.http to
      dev.sluice.servlet,
      dev.sluice.jaxrs;
  exports dev.sluice.internal.runtime to
      dev.sluice.servlet,
      dev.sluice.jaxrs;

  uses dev.sluice.RateLimitListener;
  uses dev.sluice.spi.StoreProvider;
}
