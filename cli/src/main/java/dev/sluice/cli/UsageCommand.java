package dev.sluice.cli;

import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.jmx.RateLimitsMXBean.LimitUsage;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "usage", description = "Shows what a key has used, and whether it is refused.")
final class UsageCommand extends KeyCommand<UsageCommand.Result> {
  /// `now` tells, for each plan, what the next request would meet: a lockout too.
  record Result(String rule, String key, List<LimitUsage> limits, List<String> now) {}

  @Option(names = "--plan", description = "The key's plan, or its own limits such as 100/min.")
  private String plan = "";

  @Override
  Result runOn(RateLimitsMXBean limits) {
    return new Result(
        rule, key, limits.usage(rule, key, plan), limits.look(rule, key).lines().toList());
  }

  @Override
  String text(Result result) {
    Table table =
        Table.of(
            "Limit, Used, Left, Whole again in",
            result.limits,
            it -> List.of(it.limit(), it.used(), it.remaining(), Text.duration(it.resetSeconds())));
    return table.text() + "\n" + Text.ofLines(String.join("\n", result.now));
  }
}
