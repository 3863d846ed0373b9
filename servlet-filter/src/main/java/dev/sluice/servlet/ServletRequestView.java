package dev.sluice.servlet;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Form;
import dev.sluice.spi.Forwarded;
import dev.sluice.spi.ServerRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A servlet request, in Sluice's terms. An adapter that sits on servlets overrides what its
/// framework knows better, and gives the view to [FilterPass].
public class ServletRequestView implements ServerRequest {
  private static final String FORM = "dev.sluice.servlet.form";

  private HttpServletRequest request;
  // Set only while the body is Sluice's to read: in a filter, before it passes the request on.
  private @Nullable HttpServletResponse response;

  ServletRequestView(HttpServletRequest request) {
    this.request = request;
  }

  /// A filter's view, which may read the request's form.
  public ServletRequestView(HttpServletRequest request, HttpServletResponse response) {
    this.request = request;
    this.response = response;
  }

  /// The request for the rest of the chain.
  HttpServletRequest passOn() {
    response = null;
    return request;
  }

  @Override
  public @Nullable String formField(String name) {
    if (response != null
        && request.getAttribute(FORM) == null
        && Form.isType(request.getContentType())) {
      try {
        request = new FormRequest(request, response);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      request.setAttribute(FORM, request);
    }
    String inQuery = Form.ofQuery(requireNonNullElse(rawQuery(), "")).field(name);
    return request.getAttribute(FORM) instanceof FormRequest form
        ? form.field(name, inQuery)
        : inQuery;
  }

  /// HTTP/2 has no such header, and a wrapper may take the name from one that the client wrote.
  @Override
  public String host() {
    String header = containers().getHeader("Host");
    return header != null ? header : containers().getServerName();
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  /// The path that the container routed on. The request URI has many spellings of it.
  @Override
  public String path() {
    String info = request.getPathInfo();
    return info == null ? request.getServletPath() : request.getServletPath().concat(info);
  }

  /// The container resolves `..` and Spring MVC does not: `/api/../x` reaches `/api/**`.
  @Override
  public @Nullable String pathWithDots() {
    String uri = request.getRequestURI();
    if (uri == null || !(uri.contains("/.") || uri.contains("/%2"))) {
      return null;
    }
    String context = request.getContextPath();
    String sent =
        ServerRequest.decodePath(uri.startsWith(context) ? uri.substring(context.length()) : uri);
    return sent.equals(ServerRequest.withoutDots(sent)) ? null : sent;
  }

  /// The folder that was asked for, where Tomcat has routed it to a welcome file.
  @Override
  public List<String> otherPaths() {
    String routed = path();
    String uri = containers().getRequestURI();
    if (uri == null
        || uri.endsWith(routed)
        || request.getDispatcherType() != DispatcherType.REQUEST) {
      return List.of();
    }
    String asked = ServerRequest.withoutDots(ServerRequest.decodePath(uri));
    String context = ServerRequest.decodePath(request.getServletContext().getContextPath());
    String folder =
        asked.length() > context.length()
            ? asked.substring(context.equals("/") ? 0 : context.length())
            : "/";
    return routed.startsWith(folder) && routed.length() > folder.length() + 1
        ? List.of(folder)
        : List.of();
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeader(name);
  }

  @Override
  public List<String> headerLines(String name) {
    Enumeration<String> lines = request.getHeaders(name);
    return lines == null || !lines.hasMoreElements() ? List.of() : Collections.list(lines);
  }

  @Override
  public @Nullable String rawQuery() {
    return request.getQueryString();
  }

  @Override
  public @Nullable String peer() {
    return request.getRemoteAddr();
  }

  @Override
  public @Nullable Forwarded forwarded() {
    ServletRequest layer = request;
    boolean bySpring = false;
    for (; layer instanceof ServletRequestWrapper wrapper; layer = wrapper.getRequest()) {
      bySpring |= Forwarded.isSpringsWrapper(wrapper);
    }
    ServletRequestView arrived = new ServletRequestView((HttpServletRequest) layer);
    Forwarded byJetty = Forwarded.onJetty(layer, arrived::peer, arrived::headerLines);
    return byJetty == null && bySpring
        ? new Forwarded(arrived.peer(), arrived::headerLines)
        : byJetty;
  }

  /// The container's own request, inside any wrappers.
  private HttpServletRequest containers() {
    ServletRequest layer = request;
    while (layer instanceof ServletRequestWrapper wrapper) {
      layer = wrapper.getRequest();
    }
    return (HttpServletRequest) layer;
  }

  /// Authentication filters that wrap the request override one or both of these methods.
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
  public void setAttribute(String name, Object value) {
    request.setAttribute(name, value);
  }

  @Override
  public final HttpServletRequest original() {
    return request;
  }
}
