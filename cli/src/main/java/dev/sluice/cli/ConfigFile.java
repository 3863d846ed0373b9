package dev.sluice.cli;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// The arguments that name a configuration.
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ConfigFile {
  @Parameters(index = "0", paramLabel = "FILE", description = "A properties file, or a web.xml.")
  Path path;

  @Option(names = "--valve", description = "Read it as the Tomcat Valve does, which sees logins.")
  private boolean valve;

  List<Declaration> declarations() {
    return Declaration.in(path).stream().map(it -> valve ? it.asValve() : it).toList();
  }
}
