package dev.sluice.tomcat;

import dev.sluice.spi.Deployment;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.jspecify.annotations.Nullable;

/// A Valve's place in Tomcat: a `Context`, a `Host` or an `Engine`.
///
/// @param attributes in place of a servlet context's, above an application
record TomcatDeployment(
    Container container, @Nullable String config, Map<String, Object> attributes)
    implements Deployment {
  /// This also names a rule that code gives no name, as a file's is named.
  @Override
  public String name() {
    return "default";
  }

  @Override
  public String application() {
    return container instanceof Context context
        ? context.getPath().replaceFirst("^$", "/")
        : container.getName();
  }

  @Override
  public Map<String, String> settings() {
    if (config == null) {
      return Map.of();
    }
    // Like Tomcat's own files, and whichever folder it was started from.
    boolean fromBase = !config.matches("(?is)[a-z]++:.*|/.*|WEB-INF/.*|\\$.*");
    return Map.of(
        "config",
        fromBase ? container.getCatalinaBase().toPath().resolve(config).toString() : config);
  }

  @Override
  public String originOf(String setting) {
    return "RateLimitValve of " + application();
  }

  @Override
  public boolean seesContainerLogins() {
    return true;
  }

  /// Not an application's, which may hold another copy of Sluice.
  @Override
  public ClassLoader classLoader() {
    return getClass().getClassLoader();
  }

  @Override
  public @Nullable String folder() {
    return container instanceof Context context ? context.getRealPath("/") : null;
  }

  @Override
  public @Nullable URL resource(String path) throws IOException {
    return container instanceof Context context
        ? context.getServletContext().getResource(path)
        : null;
  }

  @Override
  public @Nullable Object attribute(String name) {
    return container instanceof Context context
        ? context.getServletContext().getAttribute(name)
        : attributes.get(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    if (container instanceof Context context) {
      context.getServletContext().setAttribute(name, value);
    } else {
      attributes.put(name, value);
    }
  }

  @Override
  public boolean isServing() {
    return container.getState().isAvailable();
  }
}
