package dev.sluice.examples.cases;

import dev.sluice.examples.harness.Container.Option;
import dev.sluice.examples.harness.War;
import java.nio.file.Path;

/// What the cases that build a WAR of their own need besides.
public interface WarCases extends Cases {
  void start(Path war, Option... options) throws Exception;

  /// Adds the servlet that serves a WAR's own files.
  War servingFiles(War war);

  /// Adds the test application's servlets, and starts the WAR.
  default void deploy(War war) throws Exception {
    start(war.servlets().packed());
  }
}
