package dev.sluice.examples;

import dev.sluice.examples.harness.RestServlet;

class FeatureOnResteasyIT extends FeatureInServletCases {
  @Override
  protected RestServlet platform() {
    return RestServlet.RESTEASY;
  }
}
