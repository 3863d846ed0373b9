package dev.sluice.spring;

import dev.sluice.RateLimits;
import dev.sluice.spi.Engine;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Import;

/// Starts Sluice, unless `sluice.enabled` is false.
@AutoConfiguration
@Import(SluiceBeans.class)
public final class SluiceAutoConfiguration {
  SluiceAutoConfiguration() {}

  /// It does not wait for the engine, so that the engine's listeners can inject it too.
  @Bean
  @Fallback
  RateLimits sluiceRateLimits(ObjectProvider<BootDeployment> deployment) {
    BootDeployment enabled = deployment.getIfAvailable();
    return enabled == null ? new NoLimits() : Engine.limits(enabled);
  }
}
