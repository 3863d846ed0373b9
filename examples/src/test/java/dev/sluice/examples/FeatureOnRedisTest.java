package dev.sluice.examples;

import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.RestServlet;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FeatureOnRedisTest extends RedisCases {
  @Override
  protected Platform platform() {
    return RestServlet.JERSEY;
  }
}
