package dev.sluice.spring;

import dev.sluice.Decision;
import dev.sluice.RateLimits;
import dev.sluice.Usage;
import java.time.Duration;
import java.util.List;

/// What beans get as their [RateLimits] while Sluice is switched off: everything is allowed.
final class NoLimits implements RateLimits {
  @Override
  public Decision charge(String rule, long cost, String... key) {
    return look(rule, key);
  }

  @Override
  public Decision look(String rule, String... key) {
    return new Allowed(
        rule,
        "",
        "unlimited",
        true,
        true,
        false,
        Long.MAX_VALUE,
        Long.MAX_VALUE,
        Duration.ZERO,
        Duration.ZERO,
        Duration.ZERO);
  }

  @Override
  public List<Usage> usage(String rule, String... key) {
    return List.of();
  }

  @Override
  public void ban(String rule, Duration duration, String... key) {}

  @Override
  public boolean reset(String rule, String... key) {
    return false;
  }

  @Override
  public RateLimits onPlan(String plan) {
    return this;
  }

  @Override
  public RateLimits withLimits(String limits) {
    return this;
  }

  private record Allowed(
      String rule,
      String client,
      String limitText,
      boolean allowed,
      boolean canEverPass,
      boolean degraded,
      long limit,
      long remaining,
      Duration retryAfter,
      Duration resetAfter,
      Duration delay)
      implements Decision {
    @Override
    public void settle(long cost) {}

    @Override
    public void forgive() {}
  }
}
