package dev.sluice.cli;

import dev.sluice.cli.attach.Running;
import dev.sluice.jmx.RateLimitsMXBean;
import java.util.List;
import picocli.CommandLine.Parameters;

/// A command for one key of one rule.
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class KeyCommand<R> extends LiveCommand<R> {
  @Parameters(index = "0", paramLabel = "RULE", description = "The rule's name.")
  String rule;

  @Parameters(
      index = "1",
      paramLabel = "KEY",
      description = "An address, a name or another key; parts as 'ann + 192.0.2.7'; or global.")
  String key;

  abstract R runOn(RateLimitsMXBean limits);

  @Override
  final R run(List<Running> found) {
    if (key.matches("#\\p{XDigit}{8}")) {
      throw wrongArguments(
          key + " is the hash that stands for a key in logs. Give the key itself.");
    }
    return runOn(having(rule, found).limits());
  }
}
