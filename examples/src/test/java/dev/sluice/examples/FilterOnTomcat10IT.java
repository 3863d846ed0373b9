package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Container;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.catalina.util.ServerInfo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/// The filter is compiled against Servlet 6.1, and must use nothing that 6.0 lacks.
@Tag("slow")
class FilterOnTomcat10IT extends FilterCases {
  @BeforeAll
  static void hasServlet60() {
    assertThat(ServerInfo.getServerNumber()).startsWith("10.1.");
    assertThat(HttpServletResponse.class.getFields())
        .noneMatch(field -> field.getName().equals("SC_PERMANENT_REDIRECT"));
  }

  @Override
  protected Container platform() {
    return Container.TOMCAT;
  }
}
