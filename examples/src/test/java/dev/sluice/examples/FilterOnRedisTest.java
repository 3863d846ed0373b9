package dev.sluice.examples;

import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Platform;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FilterOnRedisTest extends RedisCases {
  @Override
  protected Platform platform() {
    return Container.TOMCAT;
  }
}
