package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.recipes.SpringBootApp;
import dev.sluice.micrometer.RateLimitMetrics;
import dev.sluice.servlet.RateLimitFilter;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** However a Spring Boot application comes by the binder, a request is counted once. */
class SpringBootMetricsTest extends Deploying {
  static class BinderBean {
    @Bean
    RateLimitMetrics rateLimitMetrics() {
      return new RateLimitMetrics();
    }
  }

  /** Replaces the recipe's filter. */
  static class BinderAsListener {
    @Bean
    FilterRegistrationBean<RateLimitFilter> rateLimit(RateLimitMetrics metrics) {
      RateLimitConfig config = RateLimitConfig.builder().limit("3/min").listener(metrics).build();
      return new FilterRegistrationBean<>(new RateLimitFilter(config));
    }
  }

  @Test
  void theJarAloneCounts() throws Exception {
    countsOnce(true, SpringBootApp.class);
  }

  @Test
  void aBinderBeanThatTheFilterIsNotGivenAddsNoSecondCount() throws Exception {
    countsOnce(true, SpringBootApp.class, BinderBean.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBinderBeanAsTheListenerCountsWithOrWithoutTheGlobalRegistry(boolean global)
      throws Exception {
    countsOnce(global, SpringBootApp.class, BinderBean.class, BinderAsListener.class);
  }

  private void countsOnce(boolean global, Class<?>... sources) throws Exception {
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(sources)
            .run(
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--spring.main.allow-bean-definition-overriding=true",
                "--management.metrics.use-global-registry=" + global);
    int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    app = new Running(port, "", context);
    PrometheusMeterRegistry prometheus = context.getBean(PrometheusMeterRegistry.class);

    assertThat(app.statuses(4, "/hello")).containsExactly(200, 200, 200, 429);
    assertThat(prometheus.scrape())
        .contains(
            "sluice_decisions_total{outcome=\"allowed\",rule=\"ratelimit\"} 3.0",
            "sluice_decisions_total{outcome=\"refused\",rule=\"ratelimit\"} 1.0");
  }
}
