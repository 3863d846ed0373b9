package dev.sluice.examples.app;

import dev.sluice.examples.harness.Probe;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Tells the test when a request has come back out. */
public final class FinishFilter implements Filter {
  /** The request's attribute with a future that completes when its first dispatch returns. */
  static final String RETURNED = "returned";

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (request.getDispatcherType() != DispatcherType.REQUEST) {
      // Jetty also runs a filter with no <dispatcher> on an async dispatch.
      chain.doFilter(request, response);
      return;
    }
    ((HttpServletResponse) response).setHeader("X-Earlier", "stays");
    CompletableFuture<Void> returned = new CompletableFuture<>();
    request.setAttribute(RETURNED, returned);
    try {
      chain.doFilter(request, response);
    } finally {
      if (request.isAsyncStarted()) {
        request.getAsyncContext().addListener(new OnComplete());
      } else {
        Probe.FINISHED.incrementAndGet();
      }
      returned.complete(null);
    }
  }

  private static final class OnComplete implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      Probe.FINISHED.incrementAndGet();
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }
  }
}
