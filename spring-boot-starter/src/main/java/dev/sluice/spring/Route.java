package dev.sluice.spring;

import dev.sluice.spi.AnnotationReader.Rules;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;

/// What Sluice needs of a request's handler: its annotations, and the variables in its path.
record Route(Rules rules, Map<?, ?> variables) {
  static final Route PLAIN = new Route(Rules.NONE, Map.of());

  /// The request attribute in which the first stage leaves the route, unless that is plain.
  static final String ATTRIBUTE = "dev.sluice.spring.route";

  /// The route that the first stage foresaw.
  static Route of(HttpServletRequest request) {
    return request.getAttribute(ATTRIBUTE) instanceof Route route ? route : PLAIN;
  }
}
