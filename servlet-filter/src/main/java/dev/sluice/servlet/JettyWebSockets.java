package dev.sluice.servlet;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Jetty's WebSocket support in one application. The Servlet API tells nothing of it, and Jetty
/// hides its classes from a web application, so they are reached by reflection.
record JettyWebSockets(ServletContext context) {
  private static final String CORE = "org.eclipse.jetty.websocket.core.";

  boolean arePresent() {
    return context.getAttribute(CORE + "WebSocketComponents") != null;
  }

  /// The name of the filter that answers handshakes, and of its class.
  String filterName() {
    return eePackage() + ".websocket.servlet.WebSocketUpgradeFilter";
  }

  /// It differs by the Jakarta EE version.
  private String eePackage() {
    return context.getClass().getPackageName().replaceFirst("\\.(servlet|webapp)$", "");
  }

  /// Whether Jetty's filter takes a request for a handshake with one of its endpoints.
  boolean isHandshake(HttpServletRequest request) throws ServletException {
    if (request.getHeader("Sec-WebSocket-Version") == null) {
      return false;
    }
    Object endpoints = context.getAttribute(CORE + "server.WebSocketMappings");
    if (endpoints == null) {
      return false;
    }
    try {
      Method wrap = wrap();
      Object own = wrap.invoke(null, request);
      Method handshaker = endpoints.getClass().getMethod("getHandshaker");
      Method isUpgrade =
          handshaker.getReturnType().getMethod("isWebSocketUpgradeRequest", wrap.getReturnType());
      Method endpoint =
          endpoints
              .getClass()
              .getMethod("getMatchedNegotiator", wrap.getReturnType(), BiConsumer.class);
      BiConsumer<?, ?> ignoringPattern = (_, _) -> {};
      return (boolean) isUpgrade.invoke(handshaker.invoke(endpoints), own)
          && endpoint.invoke(endpoints, own, ignoringPattern) != null;
    } catch (ReflectiveOperationException e) {
      throw new ServletException("Jetty did not tell Sluice of its WebSocket endpoints", e);
    }
  }

  /// Whether an HTTP/2 `CONNECT` asks for a WebSocket, and not for some other protocol.
  boolean isWebSocketTunnel(HttpServletRequest request) throws ServletException {
    try {
      Method wrap = wrap();
      Method support = wrap.getReturnType().getMethod("getTunnelSupport");
      Object tunnel = support.invoke(wrap.invoke(null, request));
      return tunnel != null
          && "websocket".equals(support.getReturnType().getMethod("getProtocol").invoke(tunnel));
    } catch (ReflectiveOperationException e) {
      throw new ServletException("Jetty did not tell Sluice a tunnel's protocol", e);
    }
  }

  /// Gives Jetty's own request for a servlet's.
  private Method wrap() throws ReflectiveOperationException {
    return Class.forName(
            eePackage() + ".servlet.ServletCoreRequest", true, context.getClass().getClassLoader())
        .getMethod("wrap", HttpServletRequest.class);
  }

  /// Moves a filter's one mapping to just ahead of Jetty's filter, wherever that has been put.
  void moveAheadOfFilter(String name) throws ServletException {
    try {
      Object handler = get(get(context, "getContextHandler"), "getServletHandler");
      Object[] mappings = (Object[]) get(handler, "getFilterMappings");
      List<Object> order = new ArrayList<>(Arrays.asList(mappings));
      Object moved = first(order, name);
      Object jettys = first(order, filterName());
      if (moved != null && jettys != null) {
        order.remove(moved);
        order.add(order.indexOf(jettys), moved);
        handler
            .getClass()
            .getMethod("setFilterMappings", mappings.getClass())
            .invoke(handler, (Object) order.toArray(mappings.clone()));
      }
    } catch (ReflectiveOperationException e) {
      throw new ServletException("Sluice could not get ahead of Jetty's WebSocket filter", e);
    }
  }

  private static @Nullable Object first(List<Object> mappings, String filter)
      throws ReflectiveOperationException {
    for (Object mapping : mappings) {
      if (get(mapping, "getFilterName").equals(filter)) {
        return mapping;
      }
    }
    return null;
  }

  private static Object get(Object owner, String getter) throws ReflectiveOperationException {
    return requireNonNull(owner.getClass().getMethod(getter).invoke(owner));
  }
}
