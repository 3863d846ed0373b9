package dev.sluice.jaxrs;

import dev.sluice.spi.Form;
import dev.sluice.spi.Forwarded;
import dev.sluice.spi.ServerRequest;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.ByteArrayInputStream;
import java.security.Principal;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A Jakarta REST request, in the core's terms.
class RestRequest implements ServerRequest {
  private final Connection connection;
  // As they arrived: a filter may take the base from a client's header, and Jersey calls HEAD GET.
  private final String base;
  private final boolean head;
  private ContainerRequestContext context;
  private @Nullable String path;
  private @Nullable String givenPeer;
  private @Nullable Form form;
  private @Nullable SecurityContext lastSecurity;
  private boolean ownsBody;

  RestRequest(ContainerRequestContext context, Connection connection) {
    this(context, connection, context.getUriInfo().getBaseUri().getRawPath());
  }

  RestRequest(ContainerRequestContext context, Connection connection, @Nullable String rawBase) {
    this.context = context;
    this.connection = connection;
    this.base = below(connection.contextPath(), rawBase);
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

  Connection connection() {
    return connection;
  }

  /// To the core, no address means a Unix socket, which counts as loopback and may be exempt.
  void overridePeer(@Nullable String peer) {
    givenPeer = peer == null || peer.isBlank() ? "unknown" : peer;
  }

  /// The path below the base URI, not decoded.
  String rawPath() {
    return context.getUriInfo().getPath(false);
  }

  /// Some runtimes have another object for the request in each of its phases.
  void moveTo(ContainerRequestContext phase) {
    context = phase;
    security();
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
  public List<String> otherPaths() {
    return base.isEmpty() ? List.of() : List.of(pathBelowBase());
  }

  /// Rules first ask after matching, so this is the path that was routed on, rewritten or not.
  private String pathBelowBase() {
    if (path == null) {
      String raw = rawPath();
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

  /// HTTP/2 has no such header.
  @Override
  public @Nullable String host() {
    String header = header("Host");
    return header != null ? header : context.getUriInfo().getBaseUri().getRawAuthority();
  }

  /// Runs a check that may read the form, as one ahead of a resource method may.
  @Nullable Response lendingBody(Supplier<@Nullable Response> check) {
    ownsBody = form == null;
    try {
      Response refusal = check.get();
      if (ownsBody && form != null && refusal == null) {
        handBack(form.bytes());
      }
      return refusal;
    } finally {
      ownsBody = false;
    }
  }

  @Override
  public @Nullable String formField(String name) {
    if (form == null && ownsBody && hasForm()) {
      MediaType type = context.getMediaType();
      String charset = type == null ? null : type.getParameters().get(MediaType.CHARSET_PARAMETER);
      form = Form.read(context.getEntityStream(), charset);
    }
    if (form == null) {
      return null;
    }
    return form.bytes().length > 0 ? form.field(name) : fieldOfEmptyBody(name);
  }

  /// Whether the runtime takes the body for a URL-encoded form.
  boolean hasForm() {
    return Form.isType(header("Content-Type"));
  }

  /// Lets the application read the body again.
  void handBack(byte[] body) {
    context.setEntityStream(new ByteArrayInputStream(body));
  }

  /// The field as the runtime finds it when a servlet filter has had the container read the body.
  @Nullable String fieldOfEmptyBody(String name) {
    return null;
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

  /// Kept, because RESTEasy has it only on the request's own thread.
  private @Nullable SecurityContext security() {
    SecurityContext current = context.getSecurityContext();
    if (current != null) {
      lastSecurity = current;
    }
    return lastSecurity;
  }

  @Override
  public @Nullable String user() {
    SecurityContext security = security();
    Principal principal = security == null ? null : security.getUserPrincipal();
    return principal == null ? null : principal.getName();
  }

  @Override
  public boolean hasRole(String role) {
    SecurityContext security = security();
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
