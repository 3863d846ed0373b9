package dev.sluice.examples.harness;

import dev.sluice.examples.app.AuthenticationFilter;
import dev.sluice.examples.app.FinishFilter;
import dev.sluice.examples.app.TestServlet;
import dev.sluice.examples.recipes.LoginServlet;
import dev.sluice.examples.recipes.UnlockServlet;
import dev.sluice.spring.RateLimitCustomizer;
import dev.sluice.spring.SluiceAutoConfiguration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.boot.web.servlet.ServletRegistration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/// The test application in Spring Boot, with the starter.
public final class Starter implements Platform {
  @Override
  public Running deploy(Map<String, String> settings) {
    Map<String, Object> properties = new HashMap<>();
    settings.forEach((name, value) -> properties.put("sluice." + name, value));
    // Boot would set the JDK's logging up anew, and drop the handlers of Logs.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
    return running(
        new SpringApplicationBuilder(Application.class)
            .properties(properties)
            .properties("spring.main.banner-mode=off", "server.shutdown=immediate")
            .run(
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--server.servlet.context-path=" + Container.CONTEXT_PATH));
  }

  /// A Boot application that has started on a port.
  public static Running running(ConfigurableApplicationContext context) {
    int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    return new Running(port, context.getApplicationName(), context);
  }

  @ImportAutoConfiguration({
    TomcatServletWebServerAutoConfiguration.class,
    SluiceAutoConfiguration.class
  })
  static final class Application {
    @Bean
    RateLimitCustomizer clock() {
      return config -> config.clock(Probe.CLOCK);
    }

    @Bean
    @FilterRegistration(order = Ordered.HIGHEST_PRECEDENCE)
    FinishFilter finish() {
      return new FinishFilter();
    }

    /// With no order, as most filters of applications are.
    @Bean
    AuthenticationFilter authentication() {
      return new AuthenticationFilter();
    }

    @Bean
    @ServletRegistration(urlMappings = "/")
    TestServlet test() {
      return new TestServlet();
    }

    @Bean
    @ServletRegistration(urlMappings = {"/recipe/login", "/recipe/api/login"})
    LoginServlet login() {
      return new LoginServlet();
    }

    @Bean
    @ServletRegistration(urlMappings = "/recipe/unlock")
    UnlockServlet unlock() {
      return new UnlockServlet();
    }
  }
}
