package dev.sluice.examples;

import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Starter;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class StarterTest extends HttpCases {
  @Override
  protected Platform platform() {
    return new Starter();
  }
}
