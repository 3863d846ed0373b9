package dev.sluice.spring;

import dev.sluice.servlet.FilterPass;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Function;
import org.springframework.beans.factory.SmartInitializingSingleton;

/// What the two filters do with a request.
final class Stages implements SmartInitializingSingleton {
  private final Engine engine;
  private final Function<HttpServletRequest, Route> routes;
  private volatile boolean hadRules;

  Stages(Engine engine, Function<HttpServletRequest, Route> routes) {
    this.engine = engine;
    this.routes = routes;
  }

  @Override
  public void afterSingletonsInstantiated() {
    if (!hasRules()) {
      System.getLogger("dev.sluice")
          .log(
              System.Logger.Level.INFO,
              "There is no rule and no @RateLimit, so Sluice limits nothing. To begin, set sluice.limit=300/min");
    }
  }

  /// A reload may bring the first rule, and never takes the last away.
  private boolean hasRules() {
    if (!hadRules && engine.hasRules()) {
      hadRules = true;
    }
    return hadRules;
  }

  void pass(
      Stage stage, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (hasRules()) {
      Route route = route(stage, request);
      FilterPass.run(
          engine,
          stage,
          route.rules(),
          new SpringRequest(request, response, route),
          response,
          chain);
    } else {
      chain.doFilter(request, response);
    }
  }

  private Route route(Stage stage, HttpServletRequest request) {
    if (stage == Stage.AFTER_AUTH) {
      return Route.of(request);
    }
    Route route = routes.apply(request);
    if (!route.rules().isEmpty()) {
      request.setAttribute(Route.ATTRIBUTE, route);
    }
    return route;
  }
}
