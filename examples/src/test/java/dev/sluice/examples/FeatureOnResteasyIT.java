package dev.sluice.examples;

import dev.sluice.examples.harness.RestServlet;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FeatureOnResteasyIT extends FeatureInServletCases {
  @Override
  protected RestServlet platform() {
    return RestServlet.RESTEASY;
  }
}
