package dev.sluice.jaxrs;

import dev.sluice.spi.Forwarded;
import dev.sluice.spi.ServerResponse;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A request in a servlet container.
record ServletConnection(HttpServletRequest request, HttpServletResponse servletResponse)
    implements Connection, ServerResponse {
  @Override
  public @Nullable String peer() {
    return request.getRemoteAddr();
  }

  @Override
  public @Nullable Forwarded forwarded() {
    ServletRequest inner = request;
    boolean spring = false;
    while (inner instanceof ServletRequestWrapper wrapper) {
      spring |= Forwarded.isSpringsWrapper(wrapper);
      inner = wrapper.getRequest();
    }
    HttpServletRequest own = (HttpServletRequest) inner;
    Forwarded jetty = Forwarded.onJetty(own, own::getRemoteAddr, name -> lines(own, name));
    return jetty == null && spring
        ? new Forwarded(own.getRemoteAddr(), name -> lines(own, name))
        : jetty;
  }

  private static List<String> lines(HttpServletRequest request, String name) {
    return Collections.list(request.getHeaders(name));
  }

  /// The context's own, since the request's is spelled by the client.
  @Override
  public String contextPath() {
    return request.getServletContext().getContextPath();
  }

  @Override
  public int sentStatus() {
    return servletResponse.isCommitted() ? servletResponse.getStatus() : 0;
  }

  @Override
  public boolean finishOnCompletion(RestAdmission admission) {
    if (!request.isAsyncStarted()) {
      return false;
    }
    request.getAsyncContext().addListener(new Completion(admission, servletResponse));
    return true;
  }

  @Override
  public void setHeader(String name, String value) {
    servletResponse.setHeader(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    servletResponse.addHeader(name, value);
  }

  @Override
  public @Nullable String header(String name) {
    return name.equalsIgnoreCase("Content-Type")
        ? servletResponse.getContentType()
        : servletResponse.getHeader(name);
  }

  @Override
  public boolean isOpen() {
    return !servletResponse.isCommitted();
  }

  private record Completion(RestAdmission admission, HttpServletResponse response)
      implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      admission.expect(response.getStatus());
      admission.finish();
    }

    @Override
    public void onError(AsyncEvent event) {
      admission.failed(event.getThrowable());
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    /// A new asynchronous cycle drops the listeners of the one before.
    @Override
    public void onStartAsync(AsyncEvent event) {
      event.getAsyncContext().addListener(this);
    }
  }
}
