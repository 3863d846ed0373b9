package dev.sluice.servlet;

import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Switches Sluice on in an application that has {@code WEB-INF/sluice.properties} and declares no
 * {@link RateLimitFilter}. The container calls it; applications do not.
 */
public final class RateLimitInitializer implements ServletContainerInitializer {
  /** An adapter that reads that file itself sets this attribute of the context, to any value. */
  public static final String FILE_IS_READ = "dev.sluice.servlet.file-is-read";

  private static final String FILE = "/WEB-INF/sluice.properties";
  private static final String AFTER_AUTH = "sluice-after-auth";

  /** Called by the container. */
  public RateLimitInitializer() {}

  @Override
  public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context)
      throws ServletException {
    if (declaresFilter(context)) {
      watchJettysHandshakes(context);
    } else if (context.getAttribute(FILE_IS_READ) == null && hasFile(context)) {
      AtomicReference<@Nullable Engine> engine = new AtomicReference<>();
      add(context, "sluice", new AutomaticFilter(Stage.BEFORE_AUTH, engine))
          .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
      // Filters mapped by servlet name run after all that are mapped by URL, whenever those were
      // added. Jetty overlooks * unless some mapping has a real name, whether or not it is in use.
      Filter afterAuth = new AutomaticFilter(Stage.AFTER_AUTH, engine);
      add(context, AFTER_AUTH, afterAuth)
          .addMappingForServletNames(EnumSet.of(DispatcherType.REQUEST), true, "*", "sluice");
      watchJettysHandshakes(context);
      HandshakeFilter.enlist(context, AFTER_AUTH, afterAuth);
    }
  }

  private static void watchJettysHandshakes(ServletContext context) throws ServletException {
    if (!new WebApp(context).isJetty()) {
      return;
    }
    add(context, "sluice-handshakes", new HandshakeFilter(context))
        .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    String name = new JettyWebSockets(context).filterName();
    if (context.getFilterRegistration(name) == null) {
      add(context, name, new JettyUpgradeFilter())
          .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
    }
  }

  private static boolean hasFile(ServletContext context) throws ServletException {
    // Tomcat's getResource does not follow a link, such as Kubernetes mounts.
    String folder = context.getRealPath("/");
    try {
      return (folder != null && Files.isRegularFile(Path.of(folder, FILE)))
          || context.getResource(FILE) != null;
    } catch (IOException e) {
      throw new ServletException(e);
    }
  }

  private static FilterRegistration add(ServletContext context, String name, Filter filter)
      throws ServletException {
    FilterRegistration.Dynamic registration = context.addFilter(name, filter);
    if (registration == null) {
      throw new ServletException(
          "Sluice needs the filter name "
              + name
              + "; rename the application's filter, or declare RateLimitFilter");
    }
    registration.setAsyncSupported(true);
    return registration;
  }

  static boolean declaresFilter(ServletContext context) {
    return context.getFilterRegistrations().values().stream()
        .anyMatch(filter -> isSluice(filter.getClassName(), context));
  }

  private static boolean isSluice(@Nullable String className, ServletContext context) {
    try {
      return className != null
          && RateLimitFilter.class.isAssignableFrom(
              Class.forName(className, false, new WebApp(context).classLoader()));
    } catch (ClassNotFoundException e) {
      // One of the container's own filters, hidden from the application.
      return false;
    }
  }
}
