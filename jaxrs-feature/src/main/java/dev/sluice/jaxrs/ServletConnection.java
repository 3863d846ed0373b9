package dev.sluice.jaxrs;

import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.http.Reply;
import dev.sluice.internal.runtime.Application;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A request in a servlet container. */
record ServletConnection(HttpServletRequest request, HttpServletResponse response)
    implements Connection, Reply {
  static final String API = "jakarta.servlet.ServletContext";

  static Home homeIn(ServletContext context) {
    return new Home(
        context.getContextPath().isEmpty() ? "/" : context.getContextPath(),
        Application.in(context::getAttribute, context::setAttribute),
        path -> ConfigFile.inWebApp(path, context.getRealPath("/"), context::getResource));
  }

  @Override
  public @Nullable String peer() {
    return request.getRemoteAddr();
  }

  /** The context's own, since the request's is spelled by the client. */
  @Override
  public String contextPath() {
    return request.getServletContext().getContextPath();
  }

  @Override
  public Reply reply() {
    return this;
  }

  @Override
  public OptionalInt sentStatus() {
    return response.isCommitted() ? OptionalInt.of(response.getStatus()) : OptionalInt.empty();
  }

  @Override
  public void setHeader(String name, String value) {
    response.setHeader(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    response.addHeader(name, value);
  }

  @Override
  public boolean hasHeader(String name) {
    return response.containsHeader(name);
  }
}
