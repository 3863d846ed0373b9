/** Sluice's decisions as Micrometer counters. */
// Micrometer names its module in its manifest.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.sluice.micrometer {
  requires static org.jspecify;
  requires transitive dev.sluice;
  requires transitive micrometer.core;

  exports dev.sluice.micrometer;

  provides dev.sluice.RateLimitListener with
      dev.sluice.micrometer.RateLimitMetrics;
}
