package dev.sluice.spring.shop;

import static org.springframework.security.config.Customizer.withDefaults;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/// An application with Spring Security. Every user's password is "right".
@SpringBootApplication
public class Shop {
  @Bean
  SecurityFilterChain security(HttpSecurity http) {
    return http.authorizeHttpRequests(
            paths -> paths.requestMatchers("/api/**").authenticated().anyRequest().permitAll())
        .csrf(csrf -> csrf.disable())
        .httpBasic(withDefaults())
        .formLogin(withDefaults())
        .build();
  }

  @Bean
  UserDetailsService users() {
    return name ->
        User.withUsername(name)
            .password("{noop}right")
            .roles(name.startsWith("pro") ? "PRO" : "USER")
            .build();
  }
}
