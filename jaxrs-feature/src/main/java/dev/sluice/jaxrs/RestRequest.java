package dev.sluice.jaxrs;

import dev.sluice.spi.Forwarded;
import dev.sluice.spi.ServerRequest;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A Jakarta REST request, in the core's terms.
final class RestRequest implements ServerRequest {
  private final Connection connection;
  private final @Nullable String givenPeer;
  // As they arrived: a filter may take the base from a client's header, and Jersey calls HEAD GET.
  private final String base;
  private final boolean head;
  private ContainerRequestContext context;
  private @Nullable String path;

  RestRequest(ContainerRequestContext context, Connection connection, @Nullable String givenPeer) {
    this.context = context;
    this.connection = connection;
    this.givenPeer = givenPeer;
    this.base = below(connection.contextPath(), context.getUriInfo().getBaseUri().getRawPath());
    this.head = context.getMethod().equals(HttpMethod.HEAD);
  }

  /// The base URI holds the client's own spelling of the context path.
  private static String below(String contextPath, @Nullable String rawBase) {
    if (rawBase == null || rawBase.isEmpty() || rawBase.equals(contextPath + "/")) {
      return "";
    }
    String base = ServerRequest.withoutDots(ServerRequest.decodePath(rawBase));
    String context = contextPath.isEmpty() ? "" : ServerRequest.decodePath(contextPath);
    String rest = base.startsWith(context) ? base.substring(context.length()) : base;
    return rest.equals("/") ? "" : rest;
  }

  /// Some runtimes have another object for the request in each of its phases.
  void moveTo(ContainerRequestContext phase) {
    context = phase;
  }

  @Override
  public String method() {
    String method = context.getMethod();
    return head && method.equals(HttpMethod.GET) ? HttpMethod.HEAD : method;
  }

  @Override
  public String path() {
    String inner = pathBelowBase();
    return base.isEmpty() ? inner : inner.equals("/") ? base : base + inner;
  }

  @Override
  public @Nullable String otherPath() {
    return base.isEmpty() ? null : pathBelowBase();
  }

  /// Rules first ask after matching, so this is the path that was routed on, rewritten or not.
  private String pathBelowBase() {
    if (path == null) {
      String raw = context.getUriInfo().getPath(false);
      path = ServerRequest.decodePath(raw.startsWith("/") ? raw : "/" + raw);
    }
    return path;
  }

  @Override
  public @Nullable String pathParameter(String name) {
    return context.getUriInfo().getPathParameters().getFirst(name);
  }

  @Override
  public @Nullable String rawQuery() {
    return context.getUriInfo().getRequestUri().getRawQuery();
  }

  @Override
  public List<String> headerLines(String name) {
    return Objects.requireNonNullElse(context.getHeaders().get(name), List.of());
  }

  @Override
  public @Nullable String peer() {
    return givenPeer != null ? givenPeer : connection.peer();
  }

  @Override
  public @Nullable Forwarded forwarded() {
    return givenPeer != null ? null : connection.forwarded();
  }

  @Override
  public @Nullable String user() {
    SecurityContext security = context.getSecurityContext();
    Principal principal = security == null ? null : security.getUserPrincipal();
    return principal == null ? null : principal.getName();
  }

  @Override
  public boolean hasRole(String role) {
    SecurityContext security = context.getSecurityContext();
    return security != null && security.isUserInRole(role);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return context.getProperty(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    context.setProperty(name, value);
  }

  @Override
  public ContainerRequestContext original() {
    return context;
  }
}
