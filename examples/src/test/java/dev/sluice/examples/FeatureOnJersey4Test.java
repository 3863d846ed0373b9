package dev.sluice.examples;

import dev.sluice.examples.harness.RestServlet;

class FeatureOnJersey4Test extends FeatureInServletCases {
  @Override
  protected RestServlet platform() {
    return RestServlet.JERSEY;
  }
}
