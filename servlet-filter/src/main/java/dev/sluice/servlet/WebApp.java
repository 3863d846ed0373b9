package dev.sluice.servlet;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Engine;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A filter's place in its web application.
record WebApp(ServletContext context, String name, Map<String, String> settings)
    implements Deployment {
  static Engine start(FilterConfig filter, RateLimitConfig code) throws ServletException {
    Map<String, String> settings = new TreeMap<>();
    for (String name : Collections.list(filter.getInitParameterNames())) {
      settings.put(name, requireNonNullElse(filter.getInitParameter(name), ""));
    }
    try {
      return Engine.start(
          new WebApp(filter.getServletContext(), filter.getFilterName(), settings), code);
    } catch (ConfigurationException e) {
      throw new ServletException(e.getMessage());
    }
  }

  /// The application as a whole.
  WebApp(ServletContext context) {
    this(context, "", Map.of());
  }

  boolean isJetty() {
    return String.valueOf(context.getServerInfo()).regionMatches(true, 0, "jetty", 0, 5);
  }

  @Override
  public String application() {
    return context.getContextPath().isEmpty() ? "/" : context.getContextPath();
  }

  @Override
  public String originOf(String setting) {
    return "init-param of filter " + name;
  }

  @Override
  public @Nullable String folder() {
    return context.getRealPath("/");
  }

  @Override
  public @Nullable URL resource(String path) throws IOException {
    return context.getResource(path);
  }

  @Override
  public @Nullable Object attribute(String attribute) {
    return context.getAttribute(attribute);
  }

  @Override
  public void setAttribute(String attribute, Object value) {
    context.setAttribute(attribute, value);
  }

  /// Tomcat stops finding a context, even for itself, as the first step of its stop.
  @Override
  public boolean isServing() {
    return context.equals(context.getContext(application()));
  }
}
