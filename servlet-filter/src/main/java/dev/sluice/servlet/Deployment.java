package dev.sluice.servlet;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Host;
import dev.sluice.internal.runtime.Application;
import dev.sluice.internal.runtime.Engine;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Starts an engine from what a servlet container knows. */
final class Deployment {
  private Deployment() {}

  static Engine start(FilterConfig filter, RateLimitConfig code) throws ServletException {
    ServletContext context = filter.getServletContext();
    Map<String, String> settings = new TreeMap<>();
    for (String name : Collections.list(filter.getInitParameterNames())) {
      settings.put(name, Objects.requireNonNullElse(filter.getInitParameter(name), ""));
    }
    Host host =
        new Host(
            context.getContextPath().isEmpty() ? "/" : context.getContextPath(),
            filter.getFilterName(),
            "init-param of filter " + filter.getFilterName(),
            settings,
            classLoader(),
            path -> ConfigFile.inWebApp(path, context.getRealPath("/"), context::getResource),
            false);
    try {
      return Engine.start(host, code, applicationOf(context));
    } catch (ConfigurationException e) {
      throw new ServletException(e.getMessage());
    }
  }

  /** A filter with no mapping would start, and limit nothing. */
  static void checkMapped(FilterConfig filter) throws ServletException {
    String name = filter.getFilterName();
    FilterRegistration registration = filter.getServletContext().getFilterRegistration(name);
    if (registration != null
        && isNone(registration.getUrlPatternMappings())
        && isNone(registration.getServletNameMappings())) {
      throw new ServletException(
          "the Sluice filter "
              + name
              + " has no mapping; add <filter-mapping><filter-name>"
              + name
              + "</filter-name><url-pattern>/*</url-pattern></filter-mapping>");
    }
  }

  private static boolean isNone(@Nullable Collection<String> mappings) {
    return mappings == null || mappings.isEmpty();
  }

  static Application applicationOf(ServletContext context) {
    return Application.in(context::getAttribute, context::setAttribute);
  }

  /** The application's loader. An embedded server may have none of its own. */
  static ClassLoader classLoader() {
    return Objects.requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), Deployment.class.getClassLoader());
  }
}
