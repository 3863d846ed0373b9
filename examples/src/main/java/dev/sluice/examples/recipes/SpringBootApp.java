package dev.sluice.examples.recipes;

import dev.sluice.RateLimitConfig;
import dev.sluice.servlet.RateLimitFilter;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Sluice in Spring Boot. */
@SpringBootConfiguration
@EnableAutoConfiguration
@RestController
public class SpringBootApp {
  @Bean
  FilterRegistrationBean<RateLimitFilter> rateLimit() {
    RateLimitConfig config =
        RateLimitConfig.builder().limit("3/min").set("exclude", "/actuator/*").build();
    FilterRegistrationBean<RateLimitFilter> bean =
        new FilterRegistrationBean<>(new RateLimitFilter(config));
    // Ahead of Spring Security, so that failed logins count.
    bean.setOrder(Ordered.HIGHEST_PRECEDENCE + 10);
    return bean;
  }

  @GetMapping("/hello")
  String hello() {
    return "Hello";
  }
}
