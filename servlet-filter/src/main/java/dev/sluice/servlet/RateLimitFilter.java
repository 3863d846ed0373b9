package dev.sluice.servlet;

import static java.util.Objects.requireNonNull;

import dev.sluice.Decision;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimits;
import dev.sluice.RequestLimits;
import dev.sluice.spi.Admission;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Limits the rate of requests. It takes its settings from init-params, from the file that {@code
 * config} names or, with no settings at all, from {@code WEB-INF/sluice.properties}. Declare it
 * async-supported, or nothing behind it can be asynchronous.
 *
 * <p>To use a function or a listener from web.xml, declare a subclass that passes a {@link
 * RateLimitConfig} to this constructor.
 */
public class RateLimitFilter implements Filter {
  private final RateLimitConfig config;
  private volatile @Nullable Engine engine;

  /** Creates a filter with no settings in code. */
  public RateLimitFilter() {
    this(RateLimitConfig.builder().build());
  }

  /** Creates a filter with settings in code, which init-params may add to or override. */
  public RateLimitFilter(RateLimitConfig config) {
    this.config = requireNonNull(config);
  }

  /**
   * Returns the application's rules within a request, with its decision and client address.
   *
   * @throws IllegalStateException if no Sluice filter has seen the request
   */
  public static RequestLimits limits(HttpServletRequest request) {
    ServletRequestView view = new ServletRequestView(request);
    return admissionOf(view).limits(view);
  }

  /** Returns the rules of all the application's filters and features, for use outside a request. */
  public static RateLimits limits(ServletContext context) {
    return Engine.limits(new WebApp(context));
  }

  /** Sends the standard refusal for a charge that the application made and a rule refused. */
  public static void refuse(
      HttpServletRequest request, HttpServletResponse response, Decision decision)
      throws IOException {
    ServletRequestView view = new ServletRequestView(request);
    new ServletResponseView(response).send(admissionOf(view).refuse(view, decision));
  }

  private static Admission admissionOf(ServletRequestView view) {
    Admission admission = Admission.of(view);
    if (admission == null) {
      throw new IllegalStateException(
          "no Sluice filter has seen this request; map RateLimitFilter to its path");
    }
    return admission;
  }

  @Override
  public void init(FilterConfig filterConfig) throws ServletException {
    checkMapped(filterConfig);
    Engine started = WebApp.start(filterConfig, config);
    engine = started;
    HandshakeFilter.enlist(filterConfig, started);
  }

  /** A filter with no mapping would start, and limit nothing. */
  private static void checkMapped(FilterConfig filter) throws ServletException {
    String name = filter.getFilterName();
    FilterRegistration registration = filter.getServletContext().getFilterRegistration(name);
    // MockMvc registers each filter with no mapping, and routes to it by itself.
    if (registration != null
        && !registration.getClass().getName().startsWith("org.springframework.mock.")
        && Stream.of(registration.getUrlPatternMappings(), registration.getServletNameMappings())
            .allMatch(mappings -> mappings == null || mappings.isEmpty())) {
      throw new ServletException(
          "the Sluice filter %1$s has no mapping; add <filter-mapping><filter-name>%1$s</filter-name><url-pattern>/*</url-pattern></filter-mapping>"
              .formatted(name));
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Engine running = engine;
    if (running == null) {
      throw new ServletException(
          "the Sluice filter is not running: init was not called, or failed");
    }
    FilterPass.run(running, running.stage(), request, response, chain);
  }

  @Override
  public void destroy() {
    Engine running = engine;
    if (running != null) {
      running.close();
    }
  }
}
