package dev.sluice.spring;

import dev.sluice.servlet.FilterPass;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.HandlerInterceptor;

/// Applies the rules of a handler that the filters did not foresee: a later filter may change the
/// path or the method, and a controller may forward.
final class HandlerCheck implements HandlerInterceptor {
  private final SingletonSupplier<Engine> engine;
  private final SingletonSupplier<Controllers> controllers;

  /// Handler mappings need their interceptors first, and [Controllers] needs the mappings.
  HandlerCheck(ObjectProvider<Engine> engine, ObjectProvider<Controllers> controllers) {
    this.engine = SingletonSupplier.of(engine::getObject);
    this.controllers = SingletonSupplier.of(controllers::getObject);
  }

  @Override
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
      throws IOException, ServletException {
    Route route = controllers.obtain().route(handler, request);
    Route foreseen = Route.of(request);
    DispatcherType dispatch = request.getDispatcherType();
    boolean limited = !route.rules().declared().isEmpty() && !route.equals(foreseen);
    boolean wronglyLifted =
        dispatch == DispatcherType.REQUEST && foreseen.rules().lifted() && !route.rules().lifted();
    // An asynchronous handler is dispatched again to write its result.
    if (dispatch == DispatcherType.ASYNC || !(limited || wronglyLifted)) {
      return true;
    }
    SpringRequest view =
        new SpringRequest(request, response, route) {
          // From here no other request can be passed on, so the body must stay where it is.
          @Override
          public @Nullable String formField(String name) {
            return request.getParameter(name);
          }
        };
    AtomicBoolean passed = new AtomicBoolean();
    FilterPass.run(
        engine.obtain(),
        Stage.AFTER_AUTH,
        route.rules(),
        view,
        response,
        (_, _) -> passed.set(true));
    return passed.get();
  }
}
