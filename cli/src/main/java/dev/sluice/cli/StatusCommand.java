package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.cli.attach.Running;
import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.jmx.RateLimitsMXBean.RefusedClient;
import dev.sluice.jmx.RateLimitsMXBean.RuleCounts;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Shows a running application's rules, counts, store and most refused clients.")
final class StatusCommand extends LiveCommand<StatusCommand.Result> {
  record Result(List<Status> applications) {}

  record Status(
      String name,
      boolean storeReachable,
      long memoryBytes,
      List<RuleCounts> rules,
      List<RefusedClient> mostRefused,
      List<String> inForce) {}

  @Override
  Result run(List<Running> found) {
    return new Result(found.stream().map(StatusCommand::status).toList());
  }

  private static Status status(Running running) {
    RateLimitsMXBean limits = running.limits();
    return new Status(
        running.name(),
        limits.isStoreReachable(),
        limits.getMemoryBytes(),
        limits.getRules(),
        limits.getMostRefused(),
        limits.getConfiguration().lines().map(String::strip).toList());
  }

  @Override
  String text(Result result) {
    return result.applications.stream().map(StatusCommand::section).collect(joining("\n"));
  }

  private static String section(Status status) {
    Table rules =
        Table.of(
            "Rule, Allowed, Delayed, Refused, Would refuse, Live keys, Evictions, Store failures",
            status.rules,
            it ->
                List.of(
                    it.rule(),
                    it.allowed(),
                    it.delayed(),
                    it.refused(),
                    it.wouldRefuse(),
                    it.liveKeys(),
                    it.evictions(),
                    it.storeFailures()));
    Table refused =
        Table.of(
            "Most refused, Rule, Refusals",
            status.mostRefused,
            it -> List.of(it.client(), it.rule(), it.refusals()));
    String heading =
        "Application %s\nThe store %s; %s KB of counts in memory\n  %s"
            .formatted(
                status.name,
                status.storeReachable ? "answers" : "DOES NOT ANSWER",
                Text.of(Math.ceilDiv(status.memoryBytes, 1024)),
                String.join("\n  ", status.inForce));
    return Stream.of(Text.ofLines(heading) + "\n", rules.text(), refused.text())
        .filter(part -> !part.isEmpty())
        .collect(joining("\n"));
  }
}
