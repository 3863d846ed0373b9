package dev.sluice.examples.rest;

import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Probe;
import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.core.Application;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A Jakarta REST application of given parts, with Sluice's settings as its properties. */
@SuppressWarnings(
    "deprecation") // Only as a singleton can a feature be given in code on every runtime.
public class RestApplication extends Application {
  private final Set<Class<?>> classes = new LinkedHashSet<>();
  private final Set<Object> singletons = new LinkedHashSet<>();
  private final Map<String, Object> properties = new HashMap<>();

  /** The feature on the test's clock. */
  public static RateLimitFeature feature() {
    return new RateLimitFeature(RateLimitConfig.builder().clock(Probe.CLOCK).build());
  }

  /** Adds classes and instances. */
  public RestApplication with(Object... parts) {
    for (Object part : parts) {
      if (part instanceof Class<?> type) {
        classes.add(type);
      } else {
        singletons.add(part);
      }
    }
    return this;
  }

  public RestApplication settings(Map<String, String> settings) {
    settings.forEach((name, value) -> property("sluice." + name, value));
    return this;
  }

  public RestApplication property(String name, Object value) {
    properties.put(name, value);
    return this;
  }

  @Override
  public Set<Class<?>> getClasses() {
    return classes;
  }

  @Override
  public Set<Object> getSingletons() {
    return singletons;
  }

  @Override
  public Map<String, Object> getProperties() {
    return properties;
  }
}
