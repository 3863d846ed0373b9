package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.harness.Starter;
import dev.sluice.examples.recipes.SpringBootApp;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.servlet.RateLimitFilter;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;

/// The plain filter on Boot 3, with the older Lettuce that Boot puts in place of Sluice's.
@Tag("slow")
@NeedsRedis
class FilterOnSpringBoot3IT {
  /// Replaces the recipe's filter.
  static class OnRedis {
    @Bean
    FilterRegistrationBean<RateLimitFilter> rateLimit(@Value("${redis}") String url) {
      RateLimitConfig config =
          RateLimitConfig.builder()
              .limit("3/min")
              .set("on-store-failure", "deny")
              .store(url)
              .storeNamespace("shop")
              .storeTimeout(Duration.ofSeconds(10))
              .build();
      return new FilterRegistrationBean<>(new RateLimitFilter(config));
    }
  }

  @Test
  void twoNodesShareOneCountInRedis() throws Exception {
    assertThat(SpringBootVersion.getVersion()).startsWith("3.5.");
    assertThat(
            Class.forName("io.lettuce.core.RedisClient")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath())
        .contains("lettuce-core-6.");
    try (RedisServer redis = RedisServer.start();
        Running one = node(redis);
        Running other = node(redis)) {
      assertThat(one.statuses(2, "/hello")).containsExactly(200, 200);
      assertThat(other.statuses(2, "/hello")).containsExactly(200, 429);
    }
  }

  private static Running node(RedisServer redis) {
    return Starter.running(
        new SpringApplicationBuilder(SpringBootApp.class, OnRedis.class)
            .run(
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--spring.main.allow-bean-definition-overriding=true",
                "--redis=" + redis.url()));
  }
}
