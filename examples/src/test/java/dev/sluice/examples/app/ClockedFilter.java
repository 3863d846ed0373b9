package dev.sluice.examples.app;

import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Probe;
import dev.sluice.servlet.RateLimitFilter;

/** Sluice's filter on the test's clock. */
public final class ClockedFilter extends RateLimitFilter {
  public ClockedFilter() {
    super(RateLimitConfig.builder().clock(Probe.CLOCK).build());
    Probe.LOADERS.add(new java.lang.ref.WeakReference<>(RateLimitFilter.class.getClassLoader()));
  }
}
