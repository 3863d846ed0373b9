package dev.sluice.servlet;

import static java.util.Objects.requireNonNull;

import dev.sluice.Decision;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimits;
import dev.sluice.RequestLimits;
import dev.sluice.internal.http.Visit;
import dev.sluice.internal.runtime.Engine;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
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
    ServletExchange exchange = new ServletExchange(request);
    return visitOf(exchange).limits(exchange);
  }

  /** Returns the rules of all the application's filters and features, for use outside a request. */
  public static RateLimits limits(ServletContext context) {
    return Deployment.applicationOf(context).limits();
  }

  /** Sends the standard refusal for a charge that the application made and a rule refused. */
  public static void refuse(
      HttpServletRequest request, HttpServletResponse response, Decision decision)
      throws IOException {
    ServletExchange exchange = new ServletExchange(request);
    ServletReply.send(visitOf(exchange).refuse(decision, exchange), response);
  }

  private static Visit visitOf(ServletExchange exchange) {
    Visit visit = Visit.of(exchange);
    if (visit == null) {
      throw new IllegalStateException(
          "no Sluice filter has seen this request; map RateLimitFilter to its path");
    }
    return visit;
  }

  @Override
  public void init(FilterConfig filterConfig) throws ServletException {
    Deployment.checkMapped(filterConfig);
    engine = Deployment.start(filterConfig, config);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Engine running = engine;
    if (running == null) {
      throw new ServletException(
          "the Sluice filter is not running: init was not called, or failed");
    }
    Pass.run(running, running.stage(), request, response, chain);
  }

  @Override
  public void destroy() {
    Engine running = engine;
    if (running != null) {
      running.close();
    }
  }
}
