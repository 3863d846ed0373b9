package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/// The `sluice` command.
@Command(
    name = "sluice",
    description = "Checks rate limits, replays access logs, and manages a running application.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Sluice.Version.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Done", "1:It could not be done; the message says why", "2:Wrong arguments"},
    subcommands = {
      CheckCommand.class,
      ExplainCommand.class,
      ReplayCommand.class,
      StatusCommand.class,
      UsageCommand.class,
      ResetCommand.class,
      BanCommand.class,
      SampleCommand.class,
      AutoComplete.GenerateCompletion.class
    })
public final class Sluice {
  private Sluice() {}

  /// Runs the command, and exits with its code.
  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    System.exit(commandLine().setOut(out).execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Sluice())
        // A key may begin with @.
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(Sluice::fail);
  }

  /// Whatever a user can mend is one of these, with a message for them. The rest are bugs.
  private static int fail(Exception e, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    String message =
        switch (e) {
          case IllegalArgumentException _, IllegalStateException _ -> "" + e.getMessage();
          case UncheckedIOException _ -> e.getMessage() + ": " + e.getCause();
          case IOException _ -> e.toString();
          default -> throw e;
        };
    command.getErr().println(Text.ofLines(message));
    if (command.getCommand() instanceof Subcommand<?> failed && failed.json) {
      command.getOut().println(Json.of(Map.of("error", message)));
    }
    return ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"sluice " + Sluice.class.getPackage().getImplementationVersion()};
    }
  }
}
