package dev.sluice.servlet;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Keeps Jetty's own WebSocket filter behind Sluice. Jetty puts that filter ahead of all others
/// once an endpoint is mapped, unless a filter has its name already. This one takes the name, and
/// runs Jetty's if the application turns out to have WebSockets.
final class JettyUpgradeFilter implements Filter {
  private @Nullable Filter jettys;

  @Override
  public void init(FilterConfig config) throws ServletException {
    ServletContext context = config.getServletContext();
    if (new JettyWebSockets(context).arePresent()) {
      try {
        Class<?> type =
            Class.forName(config.getFilterName(), true, new WebApp(context).classLoader());
        Filter filter = type.asSubclass(Filter.class).getConstructor().newInstance();
        filter.init(config);
        jettys = filter;
      } catch (ReflectiveOperationException e) {
        throw new ServletException("Sluice could not start Jetty's WebSocket filter", e);
      }
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (jettys == null) {
      chain.doFilter(request, response);
    } else {
      jettys.doFilter(request, response, chain);
    }
  }

  @Override
  public void destroy() {
    if (jettys != null) {
      jettys.destroy();
    }
  }
}
