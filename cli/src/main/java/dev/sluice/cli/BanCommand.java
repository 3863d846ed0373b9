package dev.sluice.cli;

import dev.sluice.jmx.RateLimitsMXBean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "ban", description = "Locks a key out, under a rule that has a lockout.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BanCommand extends KeyCommand<BanCommand.Result> {
  record Result(String rule, String key, String bannedFor) {}

  @Parameters(index = "2", paramLabel = "DURATION", description = "Such as 30m, 2h or 7d.")
  private String duration;

  @Override
  Result runOn(RateLimitsMXBean limits) {
    limits.ban(rule, key, duration);
    return new Result(rule, key, duration);
  }

  @Override
  String text(Result result) {
    return Text.of(
        "Banned %s under rule %s for %s; reset lifts it.".formatted(key, rule, duration));
  }
}
