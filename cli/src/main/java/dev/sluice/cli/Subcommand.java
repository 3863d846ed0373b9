package dev.sluice.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/// A command that works out one result, and prints it as text or as JSON.
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class Subcommand<R> implements Callable<Integer> {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Spec CommandSpec spec;

  abstract R run() throws IOException, InterruptedException;

  abstract String text(R result);

  int exitCode(R result) {
    return ExitCode.OK;
  }

  ParameterException wrongArguments(String message) {
    return new ParameterException(spec.commandLine(), Text.ofLines(message));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    R result = run();
    spec.commandLine().getOut().println(json ? Json.of(result) : text(result).stripTrailing());
    return exitCode(result);
  }
}
