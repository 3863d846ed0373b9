package dev.sluice.examples;

import dev.sluice.examples.cases.ContainerCases;
import dev.sluice.examples.cases.DispatchCases;
import dev.sluice.examples.cases.InstallationCases;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Container.Option;
import dev.sluice.examples.harness.War;
import java.nio.file.Path;

/// The shared subjects through the filter, and those of a servlet container.
abstract class FilterCases extends HttpCases
    implements ContainerCases, DispatchCases, InstallationCases {
  @Override
  protected abstract Container platform();

  @Override
  public final void start(Path war, Option... options) throws Exception {
    app = platform().deploy(war, options);
  }

  @Override
  public final War servingFiles(War war) {
    return platform().servingFiles(war);
  }
}
