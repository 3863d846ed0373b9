package dev.sluice.cli;

import dev.sluice.jmx.RateLimitsMXBean;
import picocli.CommandLine.Command;

@Command(name = "reset", description = "Unblocks a key: clears its usage, lockout and ban.")
final class ResetCommand extends KeyCommand<ResetCommand.Result> {
  record Result(String rule, String key, boolean cleared) {}

  @Override
  Result runOn(RateLimitsMXBean limits) {
    return new Result(rule, key, limits.reset(rule, key));
  }

  @Override
  String text(Result result) {
    return Text.of(
        result.cleared
            ? "Reset " + key + " under rule " + rule + "."
            : key + " itself had no usage or lockout under rule " + rule + ".");
  }
}
