package dev.sluice.servlet;

import dev.sluice.Refusal;
import dev.sluice.internal.config.Stage;
import dev.sluice.internal.http.Visit;
import dev.sluice.internal.runtime.Engine;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One filter's pass over a request. */
final class Pass {
  private Pass() {}

  static void run(
      Engine engine,
      Stage stage,
      ServletRequest request,
      ServletResponse response,
      FilterChain chain)
      throws IOException, ServletException {
    if (!(request instanceof HttpServletRequest httpRequest)
        || !(response instanceof HttpServletResponse httpResponse)) {
      chain.doFilter(request, response);
      return;
    }
    ServletExchange exchange = new ServletExchange(httpRequest);
    Visit visit = Visit.of(exchange);
    if (isPartOfAResponse(request.getDispatcherType(), visit)) {
      chain.doFilter(request, response);
      return;
    }
    if (visit == null) {
      visit = Visit.start(exchange, new ServletReply(httpResponse), engine.gate());
    }
    Throwable failure = null;
    visit.descend();
    try {
      Refusal refusal = visit.pin(engine.gate()).admit(visit, exchange, stage, List.of());
      if (refusal == null) {
        chain.doFilter(request, response);
      } else {
        ServletReply.send(refusal, httpResponse);
      }
    } catch (Throwable e) {
      failure = e;
      throw e;
    } finally {
      if (visit.ascend() && visit.isUnsettled()) {
        Settlement.afterDispatch(visit, httpRequest, httpResponse, failure);
      }
    }
  }

  /** An include cannot be refused, and an error page belongs to the request that was decided. */
  private static boolean isPartOfAResponse(DispatcherType dispatch, @Nullable Visit visit) {
    return dispatch == DispatcherType.INCLUDE
        || (visit != null && (dispatch == DispatcherType.ERROR || visit.isRefused()));
  }
}
