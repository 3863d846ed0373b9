package dev.sluice.servlet;

import dev.sluice.Refusal;
import dev.sluice.spi.Admission;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.Stage;
import dev.sluice.spi.Verdict;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// One filter's pass over a request: it admits and checks it, waits or refuses, and finishes it
/// when the response has ended. It is for adapters that sit on servlets, such as the Spring Boot
/// starter and the Tomcat Valve. Applications use [RateLimitFilter].
public final class FilterPass {
  private FilterPass() {}

  /// Checks a stage's rules, and calls the chain unless the request is refused.
  public static void run(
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
    run(
        engine,
        stage,
        Rules.NONE,
        new ServletRequestView(httpRequest, httpResponse),
        httpResponse,
        chain);
  }

  /// The same, with an adapter's own view of the request, and what annotations say of its handler.
  public static void run(
      Engine engine,
      Stage stage,
      Rules rules,
      ServletRequestView view,
      HttpServletResponse response,
      FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = view.original();
    // An include cannot be refused, and an error page belongs to the request that was decided.
    DispatcherType dispatch = request.getDispatcherType();
    if (dispatch == DispatcherType.INCLUDE
        || (dispatch == DispatcherType.ERROR && Admission.of(view) != null)) {
      chain.doFilter(request, response);
      return;
    }
    ServletResponseView reply = new ServletResponseView(response);
    Admission admission = engine.admit(view, reply);
    try {
      Refusal refusal =
          rules.lifted()
              ? null
              : switch (admission.check(stage, rules.declared())) {
                case Verdict.Proceed _ -> null;
                case Verdict.Wait wait -> wait.await() ? null : wait.refusal();
                case Verdict.Refuse refuse -> refuse.refusal();
              };
      if (refusal == null) {
        chain.doFilter(view.passOn(), response);
      } else {
        reply.send(refusal);
      }
    } catch (Throwable e) {
      boolean committed = response.isCommitted();
      admission.finish(
          Outcome.isClientFault(e, committed)
              ? Outcome.CLIENT_LEFT
              : new Outcome(committed ? response.getStatus() : 500));
      throw e;
    }
    if (request.isAsyncStarted()) {
      request.getAsyncContext().addListener(new AsyncEnd(admission, response));
    } else {
      admission.finish(new Outcome(response.getStatus()));
    }
  }

  /// Finishes a response that outlasts its dispatch, on the status that was really sent.
  private static final class AsyncEnd implements AsyncListener {
    private final AtomicReference<@Nullable Admission> unfinished;
    private final HttpServletResponse response;
    private volatile boolean clientLeft;

    AsyncEnd(Admission admission, HttpServletResponse response) {
      this.unfinished = new AtomicReference<>(admission);
      this.response = response;
    }

    @Override
    public void onComplete(AsyncEvent event) {
      Admission admission = unfinished.getAndSet(null);
      if (admission != null) {
        admission.finish(clientLeft ? Outcome.CLIENT_LEFT : new Outcome(response.getStatus()));
      }
    }

    @Override
    public void onError(AsyncEvent event) {
      if (Outcome.isClientFault(event.getThrowable(), response.isCommitted())) {
        clientLeft = true;
      }
    }

    /// The container sends its error next, and then completes.
    @Override
    public void onTimeout(AsyncEvent event) {}

    /// A new asynchronous cycle drops the listeners of the one before.
    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }
  }
}
