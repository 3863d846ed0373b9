package dev.sluice.servlet;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Engine;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/// Shows a WebSocket handshake to Sluice's filters, which Jetty's own would keep it from. It stands
/// just ahead of that one, and so behind any authentication that the handshake gets.
final class HandshakeFilter implements Filter {
  private static final String ATTRIBUTE = "dev.sluice.servlet.handshakes";

  private record Mapped(Filter filter, Collection<String> patterns, Collection<String> servlets) {
    boolean covers(HttpServletRequest request) {
      String path = new ServletRequestView(request).path();
      return patterns.stream().anyMatch(pattern -> maps(pattern, path))
          || servlets.contains("*")
          || servlets.stream()
              .anyMatch(it -> it.equals(request.getHttpServletMapping().getServletName()));
    }
  }

  private final JettyWebSockets jetty;
  private final List<Mapped> filters = new CopyOnWriteArrayList<>();

  HandshakeFilter(ServletContext context) {
    jetty = new JettyWebSockets(context);
    context.setAttribute(ATTRIBUTE, this);
  }

  /// Makes a declared filter known, if its application needs that.
  static void enlist(FilterConfig filter, Engine engine) {
    ServletContext context = filter.getServletContext();
    enlist(
        context,
        filter.getFilterName(),
        (in, out, chain) -> FilterPass.run(engine, engine.stage(), in, out, chain));
  }

  /// The same for any filter, by the name under which it is mapped.
  static void enlist(ServletContext context, String name, Filter filter) {
    if (context.getAttribute(ATTRIBUTE) instanceof HandshakeFilter handshakes) {
      FilterRegistration registration = context.getFilterRegistration(name);
      handshakes.filters.add(
          new Mapped(
              filter,
              requireNonNullElse(registration.getUrlPatternMappings(), List.of()),
              requireNonNullElse(registration.getServletNameMappings(), List.of())));
    }
  }

  @Override
  public void init(FilterConfig config) throws ServletException {
    if (jetty.arePresent()) {
      jetty.moveAheadOfFilter(config.getFilterName());
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    FilterChain next = chain;
    if (request instanceof HttpServletRequest http && jetty.isHandshake(http)) {
      if (!isWhole(http)) {
        // Jetty would pass it on to the application, charged before its user was known.
        next = (_, out) -> ((HttpServletResponse) out).sendError(400);
      }
      for (Mapped each : filters.reversed()) {
        if (each.covers(http)) {
          FilterChain inner = next;
          next = (in, out) -> each.filter.doFilter(in, out, inner);
        }
      }
    }
    next.doFilter(request, response);
  }

  /// Whether it has the headers that ask for an upgrade. HTTP/2 asks with its method.
  private boolean isWhole(HttpServletRequest request) throws ServletException {
    if (request.getMethod().equals("CONNECT")) {
      return jetty.isWebSocketTunnel(request);
    }
    String upgrade = String.join(",", Collections.list(request.getHeaders("Upgrade")));
    String connection = String.join(",", Collections.list(request.getHeaders("Connection")));
    return upgrade.equalsIgnoreCase("websocket")
        && !connection.contains("\"")
        && Stream.of(connection.split(",", -1))
            .anyMatch(it -> it.strip().equalsIgnoreCase("upgrade"));
  }

  private static boolean maps(String pattern, String path) {
    if (pattern.endsWith("/*")) {
      return (path + "/").startsWith(pattern.substring(0, pattern.length() - 1));
    }
    return pattern.startsWith("*.") ? path.endsWith(pattern.substring(1)) : pattern.equals(path);
  }
}
