package dev.sluice.jaxrs;

import dev.sluice.internal.http.Exchange;
import dev.sluice.internal.rule.Paths;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Jakarta REST request, in the core's terms. */
final class RestExchange extends Exchange {
  private final Supplier<@Nullable String> peer;
  private final String contextPath;
  // As they arrived. A filter may take the base from a client's header, and Jersey calls HEAD
  // "GET".
  private final String rawBase;
  private final boolean head;
  private ContainerRequestContext request;
  private @Nullable String path;
  private @Nullable String applicationPath;

  RestExchange(
      ContainerRequestContext request, Supplier<@Nullable String> peer, String contextPath) {
    this.request = request;
    this.peer = peer;
    this.contextPath = contextPath;
    this.rawBase = Objects.toString(request.getUriInfo().getBaseUri().getRawPath(), "");
    this.head = request.getMethod().equals(HttpMethod.HEAD);
  }

  /** Some runtimes have another object for the request in each of its phases. */
  void moveTo(ContainerRequestContext phase) {
    request = phase;
  }

  ContainerRequestContext request() {
    return request;
  }

  @Override
  public String method() {
    String method = request.getMethod();
    return head && method.equals(HttpMethod.GET) ? HttpMethod.HEAD : method;
  }

  /** Rules first ask after matching, so this is the path that was routed on, rewritten or not. */
  @Override
  public String path() {
    if (path == null) {
      String raw = request.getUriInfo().getPath(false);
      String inner = Paths.fromRaw(raw.startsWith("/") ? raw : "/" + raw);
      String base = baseBelowContext();
      applicationPath = base.isEmpty() ? null : inner;
      path = base.isEmpty() ? inner : Paths.tidy(base + inner);
    }
    return path;
  }

  private String baseBelowContext() {
    if (rawBase.length() == contextPath.length() + 1
        && rawBase.startsWith(contextPath)
        && rawBase.endsWith("/")) {
      return "";
    }
    // The base URI holds the client's own spelling of the context path.
    String base = Paths.withoutDots(Paths.fromRaw(rawBase));
    String context = contextPath.isEmpty() ? "" : Paths.fromRaw(contextPath);
    return base.equals("/")
        ? ""
        : base.startsWith(context) ? base.substring(context.length()) : base;
  }

  @Override
  public @Nullable String applicationPath() {
    path();
    return applicationPath;
  }

  @Override
  public @Nullable String pathParameter(String name) {
    return request.getUriInfo().getPathParameters().getFirst(name);
  }

  @Override
  public List<String> headerLines(String name) {
    return Objects.requireNonNullElse(request.getHeaders().get(name), List.of());
  }

  @Override
  protected @Nullable String rawQuery() {
    return request.getUriInfo().getRequestUri().getRawQuery();
  }

  @Override
  protected @Nullable String peer() {
    return peer.get();
  }

  @Override
  public @Nullable String user() {
    SecurityContext security = request.getSecurityContext();
    Principal principal = security == null ? null : security.getUserPrincipal();
    return principal == null ? null : principal.getName();
  }

  @Override
  public boolean hasRole(String role) {
    SecurityContext security = request.getSecurityContext();
    return security != null && security.isUserInRole(role);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return request.getProperty(name);
  }

  @Override
  protected void setAttribute(String name, Object value) {
    request.setProperty(name, value);
  }

  @Override
  public <T> @Nullable T unwrap(Class<T> type) {
    return type.isInstance(request) ? type.cast(request) : null;
  }
}
