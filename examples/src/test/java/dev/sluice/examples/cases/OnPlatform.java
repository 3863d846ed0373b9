package dev.sluice.examples.cases;

import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Platform;

/// Runs cases on a platform. A subclass implements the subjects that apply to its adapter:
///
/// ```java
/// class OnMyServerTest extends OnPlatform implements CountingCases, ClientCases, ResponseCases {
///   @Override
///   protected Platform platform() {
///     return settings -> MyServer.start(settings);
///   }
/// }
/// ```
public abstract class OnPlatform extends Deploying implements Cases {
  protected abstract Platform platform();

  @Override
  public final void deploy(String... lines) throws Exception {
    app = platform().deploy(settings(lines));
  }
}
