package dev.sluice.examples.app;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.examples.harness.Probe;
import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Answers as the query asks: {@code status} sets the status, and {@code do} how it is reached. */
public final class TestServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    if (request.getDispatcherType() == DispatcherType.ERROR) {
      response.getWriter().print("error page");
      return;
    }
    int status = Integer.parseInt(Objects.toString(request.getParameter("status"), "200"));
    boolean first = request.getDispatcherType() == DispatcherType.REQUEST;
    if (first) {
      Probe.HANDLED.incrementAndGet();
    }
    switch (first ? Objects.toString(request.getParameter("do"), "") : "") {
      case "throw" -> throw new IllegalStateException("as the test asked");
      case "send-error" -> response.sendError(status);
      case "flush" -> response.flushBuffer();
      case "forward" -> request.getRequestDispatcher("/other").forward(request, response);
      case "include" -> request.getRequestDispatcher("/other").include(request, response);
      case "dispatch" -> request.startAsync().dispatch("/other");
      case "time-out" -> request.startAsync().setTimeout(20);
      case "async" -> {
        AsyncContext async = request.startAsync();
        async.start(() -> {
          response.setStatus(status);
          async.complete();
        });
      }
      case "charge-async" -> {
        AsyncContext async = request.startAsync();
        RequestLimits limits = RateLimitFilter.limits(request);
        Runnable charge =
            () -> {
              response.setStatus(limits.charge("code", "ann").allowed() ? status : 429);
              async.complete();
            };
        var _ =
            ((CompletableFuture<?>) request.getAttribute(FinishFilter.RETURNED))
                .thenRunAsync(charge);
      }
      case "hold" -> {
        Probe.hold();
        response.setStatus(status);
      }
      case "login" -> {
        Decision attempt = Charges.login(RateLimitFilter.limits(request));
        if (!attempt.allowed()) {
          RateLimitFilter.refuse(request, response, attempt);
        }
      }
      case "charge" -> response.getWriter().print(Charges.charge(RateLimitFilter.limits(request)));
      case "keep" -> Charges.keep(RateLimitFilter.limits(request));
      case "reset" -> {
        response.reset();
        response.setStatus(status);
      }
      case "read" -> request.getInputStream().readAllBytes();
      case "flood" -> {
        for (int i = 0; i < 10_000; i++) {
          response.getOutputStream().write(new byte[65_536]);
        }
      }
      case "tell" -> {
        RequestLimits limits = RateLimitFilter.limits(request);
        response
            .getWriter()
            .print(
                limits.clientAddress()
                    + " "
                    + limits.decision().map(d -> d.remaining() + " " + d.delay()).orElse("none"));
      }
      default -> {
        response.setStatus(status);
        response.setContentType(Objects.toString(request.getParameter("type"), "text/plain"));
        response.getWriter().print("ok");
      }
    }
  }
}
