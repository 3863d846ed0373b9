package dev.sluice.spring;

import jakarta.servlet.Filter;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/// An application with no annotation, that Spring Security leaves alone.
@EnableAutoConfiguration(exclude = SecurityFilterAutoConfiguration.class)
@RestController
class Plain {
  @Bean
  FilterRegistrationBean<Filter> noSecurity(
      @Qualifier("springSecurityFilterChain") Filter security) {
    FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(security);
    registration.setEnabled(false);
    return registration;
  }

  @GetMapping({"/", "/files/**"})
  String page() {
    return Thread.currentThread().isVirtual() ? "virtual" : "platform";
  }
}
