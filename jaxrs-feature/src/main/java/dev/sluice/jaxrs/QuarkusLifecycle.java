package dev.sluice.jaxrs;

import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.ext.Provider;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Quarkus drops a feature that another registers, and leaves no trace of it. So this stops an
/// application that has features, but has not started Sluice's. `@Singleton` makes it a bean in
/// Quarkus, and not in standard CDI.
@Singleton
class QuarkusLifecycle {
  private final List<RestRuntime> started = new CopyOnWriteArrayList<>();

  void add(RestRuntime runtime) {
    started.add(runtime);
  }

  void onStart(@Observes Startup event) {
    // Quarkus's classic RESTEasy does register such a feature.
    if (!started.isEmpty()
        || !RestRuntime.canUse(
            "io.quarkus.resteasy.reactive.server.runtime.ResteasyReactiveRecorder")) {
      return;
    }
    List<String> features =
        Quarkus.beanClasses(Feature.class)
            .filter(type -> type.isAnnotationPresent(Provider.class))
            .map(Class::getName)
            .toList();
    if (!features.isEmpty()) {
      throw RestRuntime.fault(
          """
          no RateLimitFeature has started, and Quarkus ignores one that another feature registers; \
          in %s write new RateLimitFeature().configure(context), or add \
          @Provider public class Limits extends RateLimitFeature {}. \
          To run with no limits, build with quarkus.arc.exclude-types = %s\
          """
              .formatted(String.join(" or ", features), QuarkusLifecycle.class.getName()));
    }
  }

  /// A feature that is no bean gets no `@PreDestroy`.
  void onStop(@Observes Shutdown event) {
    started.forEach(RestRuntime::close);
  }
}
