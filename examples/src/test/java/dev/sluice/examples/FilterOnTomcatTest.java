package dev.sluice.examples;

import dev.sluice.examples.harness.Container;

class FilterOnTomcatTest extends FilterCases {
  @Override
  protected Container platform() {
    return Container.TOMCAT;
  }
}
