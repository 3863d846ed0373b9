package dev.sluice.servlet;

import dev.sluice.RateLimitConfig;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One of the two stages that the initializer registers. They share an engine. */
final class AutomaticFilter implements Filter {
  private final Stage stage;
  private final AtomicReference<@Nullable Engine> engine;

  AutomaticFilter(Stage stage, AtomicReference<@Nullable Engine> engine) {
    this.stage = stage;
    this.engine = engine;
  }

  @Override
  public void init(FilterConfig filterConfig) throws ServletException {
    // A listener may have declared a filter since the initializer looked. Then that one applies.
    if (stage == Stage.BEFORE_AUTH
        && !RateLimitInitializer.declaresFilter(filterConfig.getServletContext())) {
      engine.set(WebApp.start(filterConfig, RateLimitConfig.builder().build()));
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Engine running = engine.get();
    if (running == null) {
      chain.doFilter(request, response);
    } else {
      FilterPass.run(running, stage, request, response, chain);
    }
  }

  @Override
  public void destroy() {
    Engine running = engine.get();
    if (running != null) {
      running.close();
    }
  }
}
