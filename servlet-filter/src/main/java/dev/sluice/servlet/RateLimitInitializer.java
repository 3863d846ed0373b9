package dev.sluice.servlet;

import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Stage;
import dev.sluice.internal.runtime.Engine;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Switches Sluice on in an application that has {@code WEB-INF/sluice.properties} and declares no
 * {@link RateLimitFilter}. The container calls it; applications do not.
 */
public final class RateLimitInitializer implements ServletContainerInitializer {
  /** Called by the container. */
  public RateLimitInitializer() {}

  @Override
  public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context)
      throws ServletException {
    boolean configured =
        ConfigFile.inWebApp(ConfigFile.IN_WEB_INF, context.getRealPath("/"), context::getResource)
            .isPresent();
    if (configured && !declaresFilter(context)) {
      AtomicReference<@Nullable Engine> engine = new AtomicReference<>();
      register(context, "sluice", new AutomaticFilter(Stage.BEFORE_AUTH, engine), false);
      register(context, "sluice-after-auth", new AutomaticFilter(Stage.AFTER_AUTH, engine), true);
    }
  }

  private static void register(ServletContext context, String name, Filter filter, boolean last)
      throws ServletException {
    FilterRegistration.Dynamic registration = context.addFilter(name, filter);
    if (registration == null) {
      throw new ServletException(
          "Sluice needs the filter name "
              + name
              + "; rename the application's filter, or declare RateLimitFilter");
    }
    registration.setAsyncSupported(true);
    registration.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), last, "/*");
  }

  static boolean declaresFilter(ServletContext context) {
    return context.getFilterRegistrations().values().stream()
        .anyMatch(filter -> isSluice(filter.getClassName()));
  }

  private static boolean isSluice(@Nullable String className) {
    try {
      return className != null
          && RateLimitFilter.class.isAssignableFrom(
              Class.forName(className, false, Deployment.classLoader()));
    } catch (ClassNotFoundException e) {
      // One of the container's own filters, hidden from the application.
      return false;
    }
  }
}
