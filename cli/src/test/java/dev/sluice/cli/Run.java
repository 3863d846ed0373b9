package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/// One run of the command.
record Run(int exit, String out, String err) {
  static Run of(Object... arguments) {
    return on(Sluice.commandLine(), arguments);
  }

  static Run on(CommandLine command, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        command
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new Run(exit, out.toString(), err.toString());
  }

  /// What a run that succeeded has printed.
  String text() {
    assertThat(exit).as(err).isZero();
    return out;
  }

  JsonNode json() {
    return JsonMapper.shared().readTree(text());
  }

  /// The message of a run that ended with this code.
  String failure(int code) {
    assertThat(exit).as(out + err).isEqualTo(code);
    assertThat(err).doesNotContain("\tat ");
    return err;
  }
}
