package dev.sluice.examples;

import dev.sluice.examples.harness.Container;

class FilterOnJettyTest extends FilterCases {
  @Override
  protected Container platform() {
    return Container.JETTY;
  }
}
