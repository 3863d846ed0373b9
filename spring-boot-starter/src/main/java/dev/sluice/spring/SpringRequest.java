package dev.sluice.spring;

import static org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration.DEFAULT_DISPATCHER_SERVLET_BEAN_NAME;

import dev.sluice.servlet.ServletRequestView;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A request as Spring MVC routes it.
class SpringRequest extends ServletRequestView {
  private final Route route;

  SpringRequest(HttpServletRequest request, HttpServletResponse response, Route route) {
    super(request, response);
    this.route = route;
  }

  /// Whether the request goes to Spring MVC. Under MockMvc, its servlet has no name.
  static boolean isForMvc(HttpServletRequest request) {
    String servlet = Objects.toString(request.getHttpServletMapping().getServletName(), "");
    return servlet.isEmpty() || servlet.equals(DEFAULT_DISPATCHER_SERVLET_BEAN_NAME);
  }

  /// Spring MVC routes on the path as it was sent.
  @Override
  public String path() {
    String sent = pathWithDots();
    HttpServletRequest request = original();
    return sent != null
            && isForMvc(request)
            && request.getRequestURI().startsWith(request.getContextPath())
        ? sent
        : super.path();
  }

  @Override
  public @Nullable String pathParameter(String name) {
    return route.variables().get(name) instanceof String value ? value : null;
  }
}
