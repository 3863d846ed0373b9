package dev.sluice.servlet;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Shows WebSocket handshakes to the declared filters. Jetty answers a handshake ahead of the
/// filters in web.xml, but behind one that an initializer has added.
final class HandshakeFilter implements Filter {
  private static final String ATTRIBUTE = "dev.sluice.servlet.handshakes";

  private record Declared(Engine engine, Collection<String> urlPatterns) {}

  private final List<Declared> declared = new CopyOnWriteArrayList<>();

  HandshakeFilter(ServletContext context) {
    context.setAttribute(ATTRIBUTE, this);
  }

  /// Makes a declared filter known, if its application needs that.
  static void enlist(FilterConfig filter, Engine engine) {
    ServletContext context = filter.getServletContext();
    if (context.getAttribute(ATTRIBUTE) instanceof HandshakeFilter handshakes) {
      FilterRegistration registration = context.getFilterRegistration(filter.getFilterName());
      handshakes.declared.add(
          new Declared(
              engine, requireNonNullElse(registration.getUrlPatternMappings(), List.of())));
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    FilterChain next = chain;
    if (request instanceof HttpServletRequest http
        && http.getHeader("Sec-WebSocket-Version") != null) {
      String path = new ServletRequestView(http).path();
      for (Declared each : declared.reversed()) {
        if (each.urlPatterns.stream().anyMatch(pattern -> maps(pattern, path))) {
          // The application's own filters have not run, and a false handshake will go on to them.
          FilterChain inner = next;
          next = (in, out) -> FilterPass.run(each.engine, Stage.BEFORE_AUTH, in, out, inner);
        }
      }
    }
    next.doFilter(request, response);
  }

  private static boolean maps(String pattern, String path) {
    if (pattern.endsWith("/*")) {
      return (path + "/").startsWith(pattern.substring(0, pattern.length() - 1));
    }
    return pattern.startsWith("*.") ? path.endsWith(pattern.substring(1)) : pattern.equals(path);
  }
}
