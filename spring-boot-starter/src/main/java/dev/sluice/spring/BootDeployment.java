package dev.sluice.spring;

import dev.sluice.spi.Deployment;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import jakarta.servlet.ServletContext;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/// The starter's place in its application.
final class BootDeployment implements Deployment {
  private final ConfigurableApplicationContext context;
  private final SluiceProperties properties;
  // For an application that runs with no web server, as in a test or a batch job.
  private final Map<String, Object> attributes = new ConcurrentHashMap<>();
  private @Nullable StoreProvider redis;

  BootDeployment(ConfigurableApplicationContext context) {
    this.context = context;
    this.properties = new SluiceProperties(context.getEnvironment());
  }

  @Override
  public String name() {
    return "sluice";
  }

  @Override
  public String application() {
    return context.getApplicationName().isEmpty() ? "/" : context.getApplicationName();
  }

  @Override
  public Map<String, String> settings() {
    return properties.values();
  }

  @Override
  public String originOf(String setting) {
    return properties.originOf(setting);
  }

  @Override
  public @Nullable String variable(String name) {
    return properties.variable(name);
  }

  @Override
  public boolean hasAnnotations() {
    return true;
  }

  @Override
  public synchronized StoreProvider redis() {
    if (!ClassUtils.isPresent("dev.sluice.redis.RedisStoreProvider", getClass().getClassLoader())) {
      throw new IllegalArgumentException("add dev.sluice:sluice-redis-store to the application");
    }
    if (redis == null) {
      redis = ApplicationRedis.of(context);
    }
    return redis;
  }

  @Override
  public @Nullable String namespace() {
    String name = context.getEnvironment().getProperty("spring.application.name", "");
    try {
      return StoreSettings.checkName(name.strip().replace(' ', '-'));
    } catch (IllegalArgumentException _) {
      // Sluice then asks for store.namespace, if it needs one.
      return null;
    }
  }

  @Override
  public ClassLoader classLoader() {
    return Objects.requireNonNullElseGet(context.getClassLoader(), Deployment.super::classLoader);
  }

  @Override
  public @Nullable Object attribute(String name) {
    Object shared = isWeb() ? OnServlets.attribute(context, name) : null;
    return attributes.computeIfAbsent(name, _ -> shared);
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributes.put(name, value);
    if (isWeb()) {
      OnServlets.setAttribute(context, name, value);
    }
  }

  private boolean isWeb() {
    return context.containsBean("servletContext");
  }

  /// Apart, so that an application without the Servlet API never loads it.
  private static final class OnServlets {
    static @Nullable Object attribute(BeanFactory beans, String name) {
      return beans.getBean("servletContext", ServletContext.class).getAttribute(name);
    }

    static void setAttribute(BeanFactory beans, String name, Object value) {
      beans.getBean("servletContext", ServletContext.class).setAttribute(name, value);
    }
  }
}
