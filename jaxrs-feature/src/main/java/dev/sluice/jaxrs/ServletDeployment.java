package dev.sluice.jaxrs;

import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// An application in a servlet container, which shares its counts with the servlet filters there.
final class ServletDeployment extends RestDeployment {
  static final String API = "jakarta.servlet.ServletContext";

  private final ServletContext context;

  ServletDeployment(Map<String, ?> properties, ServletContext context) {
    super(properties);
    this.context = context;
  }

  @Override
  public String application() {
    return context.getContextPath().isEmpty() ? "/" : context.getContextPath();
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
  public @Nullable Object attribute(String name) {
    return context.getAttribute(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    context.setAttribute(name, value);
  }

  /// Tomcat stops finding a context, even for itself, as the first step of its stop.
  @Override
  public boolean isServing() {
    return context.equals(context.getContext(application()));
  }
}
