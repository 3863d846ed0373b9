package dev.sluice.servlet;

import dev.sluice.internal.http.Exchange;
import dev.sluice.internal.rule.Paths;
import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A servlet request, in the core's terms. */
final class ServletExchange extends Exchange {
  private final HttpServletRequest request;
  private @Nullable String path;

  ServletExchange(HttpServletRequest request) {
    this.request = request;
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  /** The path that the container routed on. The request URI has many spellings of it. */
  @Override
  public String path() {
    if (path == null) {
      String info = request.getPathInfo();
      path =
          Paths.tidy(
              info == null ? request.getServletPath() : request.getServletPath().concat(info));
    }
    return path;
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeader(name);
  }

  @Override
  public List<String> headerLines(String name) {
    Enumeration<String> lines = request.getHeaders(name);
    return lines == null ? List.of() : Collections.list(lines);
  }

  @Override
  protected @Nullable String rawQuery() {
    return request.getQueryString();
  }

  @Override
  protected @Nullable String peer() {
    return request.getRemoteAddr();
  }

  /** Authentication filters that wrap the request override one or both of these methods. */
  @Override
  public @Nullable String user() {
    Principal principal = request.getUserPrincipal();
    return principal != null ? principal.getName() : request.getRemoteUser();
  }

  @Override
  public boolean hasRole(String role) {
    return request.isUserInRole(role);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return request.getAttribute(name);
  }

  @Override
  protected void setAttribute(String name, Object value) {
    request.setAttribute(name, value);
  }

  @Override
  public <T> @Nullable T unwrap(Class<T> type) {
    return type.isInstance(request) ? type.cast(request) : null;
  }
}
