package dev.sluice.jaxrs;

import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Closes a web application's features when it stops, which not every runtime reports. It switches
 * nothing on. The container calls it; applications do not.
 */
public final class RateLimitCleanup implements ServletContainerInitializer {
  private static final String ATTRIBUTE = "dev.sluice.jaxrs.cleanup";

  /** Called by the container. */
  public RateLimitCleanup() {}

  @Override
  public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
    Listener listener = new Listener();
    context.setAttribute(ATTRIBUTE, listener);
    context.addListener(listener);
  }

  static void onStop(ServletContext context, Runnable release) {
    if (context.getAttribute(ATTRIBUTE) instanceof Listener listener) {
      listener.releases.add(release);
    }
  }

  private static final class Listener implements ServletContextListener {
    final List<Runnable> releases = new CopyOnWriteArrayList<>();

    @Override
    public void contextDestroyed(ServletContextEvent event) {
      releases.forEach(Runnable::run);
    }
  }
}
