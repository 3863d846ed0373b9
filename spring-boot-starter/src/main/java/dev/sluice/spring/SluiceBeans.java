package dev.sluice.spring;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.RefusalWriter;
import dev.sluice.micrometer.RateLimitMetrics;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.DispatcherType;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.handler.MappedInterceptor;

/// The beans of a Sluice that is switched on.
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty(name = "sluice.enabled", matchIfMissing = true)
final class SluiceBeans {
  /// It runs before any bean is made, so that nothing else has started or can fail first.
  @Bean
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static BeanFactoryPostProcessor sluiceOnWebFlux() {
    return _ -> {
      throw new ConfigurationException(
          List.of(
              "sluice-spring-boot-starter is for servlet applications, and this is a WebFlux application; remove the starter, or use spring-boot-starter-webmvc"));
    };
  }

  @Bean
  BootDeployment sluiceDeployment(ConfigurableApplicationContext context) {
    return new BootDeployment(context);
  }

  @Bean
  Engine sluiceEngine(
      BootDeployment deployment,
      ObjectProvider<RateLimitCustomizer> customizers,
      ObjectProvider<RateLimitListener> listeners,
      ObjectProvider<RefusalWriter> refusalWriter,
      ObjectProvider<MeterRegistry> registries) {
    RateLimitConfig.Builder config = RateLimitConfig.builder();
    listeners.orderedStream().forEach(config::listener);
    refusalWriter.ifAvailable(config::refusalWriter);
    customizers.orderedStream().forEach(customizer -> customizer.customize(config));
    if (config.build().listeners().stream().noneMatch(RateLimitMetrics.class::isInstance)) {
      registries.ifUnique(registry -> {
        RateLimitMetrics metrics = new RateLimitMetrics();
        metrics.bindTo(registry);
        config.listener(metrics);
      });
    }
    return Engine.start(deployment, config.build());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static final class Filters {
    /// Behind Boot's filters for forwarding headers and observations, and ahead of all the rest.
    @Bean
    @FilterRegistration(
        name = "sluice",
        order = Ordered.HIGHEST_PRECEDENCE + 10,
        dispatcherTypes = DispatcherType.REQUEST)
    StageFilter sluiceBeforeAuth(ObjectProvider<Stages> stages) {
      return new StageFilter(Stage.BEFORE_AUTH, stages);
    }

    /// Filters mapped by servlet name run after all others. Jetty heeds `*` only beside a name.
    @Bean
    @FilterRegistration(
        name = "sluice-late",
        servletNames = {"*", "sluice"},
        dispatcherTypes = DispatcherType.REQUEST)
    StageFilter sluiceAfterAuth(ObjectProvider<Stages> stages) {
      return new StageFilter(Stage.AFTER_AUTH, stages);
    }

    @Bean
    @ConditionalOnMissingClass("org.springframework.web.servlet.DispatcherServlet")
    Stages sluiceStagesWithoutMvc(Engine engine) {
      return new Stages(engine, _ -> Route.PLAIN);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @ConditionalOnClass(DispatcherServlet.class)
  static final class Mvc {
    @Bean
    Controllers sluiceControllers(Engine engine, ListableBeanFactory beans) {
      return new Controllers(engine, beans);
    }

    @Bean
    Stages sluiceStages(Engine engine, Controllers controllers) {
      return new Stages(engine, controllers::foresee);
    }

    @Bean
    MappedInterceptor sluiceHandlerCheck(
        ObjectProvider<Engine> engine, ObjectProvider<Controllers> controllers) {
      return new MappedInterceptor(null, new HandlerCheck(engine, controllers));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static final class Actuator {
    @Bean
    @ConditionalOnAvailableEndpoint
    SluiceEndpoint sluiceEndpoint(Engine engine) {
      return new SluiceEndpoint(engine.management());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static final class StoreHealth {
    /// Always up: without Redis the rules still decide, and a restart would not bring it back.
    @Bean
    @ConditionalOnEnabledHealthIndicator("sluice")
    HealthIndicator sluiceHealthIndicator(Engine engine) {
      return () ->
          Health.up()
              .withDetail(
                  "store", engine.management().isStoreReachable() ? "reachable" : "unreachable")
              .build();
    }
  }
}
