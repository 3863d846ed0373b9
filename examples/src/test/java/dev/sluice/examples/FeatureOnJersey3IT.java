package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.RestServlet;
import org.glassfish.jersey.internal.Version;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FeatureOnJersey3IT extends FeatureInServletCases {
  @BeforeAll
  static void hasJersey3() {
    assertThat(Version.getVersion()).startsWith("3.1.");
  }

  @Override
  protected RestServlet platform() {
    return RestServlet.JERSEY;
  }
}
