/** Sluice's algorithms, memory store, rules and configuration. */
module dev.sluice {
  requires static org.jspecify;
  requires java.management;

  exports dev.sluice;
  exports dev.sluice.jmx;
  exports dev.sluice.spi;

  uses dev.sluice.RateLimitListener;
  uses dev.sluice.spi.StoreProvider;
}
