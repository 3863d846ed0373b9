package dev.sluice.servlet;

import dev.sluice.internal.http.ClientFaults;
import dev.sluice.internal.http.Visit;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Settles a request's refunds when its response ends, on the status that was really sent. */
final class Settlement implements AsyncListener {
  private final Visit visit;
  private final HttpServletResponse response;

  private Settlement(Visit visit, HttpServletResponse response) {
    this.visit = visit;
    this.response = response;
  }

  static void afterDispatch(
      Visit visit,
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Throwable failure) {
    if (ClientFaults.isOne(failure, response.isCommitted())) {
      visit.abandon();
    } else if (failure != null) {
      visit.settle(response.isCommitted() ? response.getStatus() : 500);
    } else if (request.isAsyncStarted()) {
      visit.settleElsewhere();
      request.getAsyncContext().addListener(new Settlement(visit, response));
    } else if (!visit.isSettledElsewhere()) {
      visit.settle(response.getStatus());
    }
  }

  @Override
  public void onComplete(AsyncEvent event) {
    visit.settle(response.getStatus());
  }

  @Override
  public void onError(AsyncEvent event) {
    if (ClientFaults.isOne(event.getThrowable(), response.isCommitted())) {
      visit.abandon();
    }
  }

  /** The container sends its error next, and then completes. */
  @Override
  public void onTimeout(AsyncEvent event) {}

  /** A new asynchronous cycle drops the listeners of the one before. */
  @Override
  public void onStartAsync(AsyncEvent event) {
    event.getAsyncContext().addListener(this);
  }
}
