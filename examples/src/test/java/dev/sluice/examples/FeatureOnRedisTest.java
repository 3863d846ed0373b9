package dev.sluice.examples;

import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.RestServlet;

class FeatureOnRedisTest extends RedisCases {
  @Override
  protected Platform platform() {
    return RestServlet.JERSEY;
  }
}
