package dev.sluice.spring;

import dev.sluice.RateLimitConfig;

/// A bean that adds what properties cannot express, such as a function for a key. A property
/// overrides the same setting given here.
///
/// ```java
/// @Bean
/// RateLimitCustomizer plans(Accounts accounts) {
///   return config -> config.rule("api", api -> api.plan(accounts::planOf));
/// }
/// ```
@FunctionalInterface
public interface RateLimitCustomizer {
  /// Called once, before Sluice starts.
  void customize(RateLimitConfig.Builder config);
}
