package dev.sluice.spi;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.engine.EngineRehearsal;
import dev.sluice.jmx.RateLimitsMXBean;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A configuration, tried out away from its application by a tool. It decides as an [Engine] does,
/// but counts in memory whatever `store` says, and starts nothing that needs closing: no watcher,
/// MBean or listener. It is for one thread.
public interface Rehearsal {
  /// Reads the configuration as start-up does.
  ///
  /// @throws ConfigurationException listing every fault
  static Rehearsal of(Deployment deployment) {
    return EngineRehearsal.of(deployment);
  }

  /// What a tool needs to know of a rule.
  ///
  /// @param paths its patterns; none if only annotations and code reach it
  /// @param plans each plan's limits over time, with the plain ones under an empty name
  /// @param limitsInFlight whether a plan has a limit such as `4 at once`
  /// @param excludesFiles whether it reads a response's `Content-Type`, for `exclude = *.css`
  /// @param sources all else that it reads of a request or response, such as `header:user-agent`
  record RuleOutline(
      String name,
      List<String> paths,
      String limits,
      String key,
      boolean dryRun,
      Map<String, List<Limit>> plans,
      Duration lockout,
      int slices,
      ZoneId zone,
      boolean limitsInFlight,
      boolean excludesFiles,
      Set<String> sources) {}

  /// Whether a rule applies to a request, and why.
  record Finding(String rule, boolean applies, String reason) {}

  /// What one rule asked of a request.
  ///
  /// @param charge unanswered if an earlier stage refused the request
  /// @param clientHash the secret hash by which the store knows the rule and key; never 0
  /// @param refunded whether the outcome gives the cost back, or would if it had been taken
  record Step(Charge charge, long clientHash, boolean refunded) {}

  List<RuleOutline> rules();

  /// The settings in force and the counts so far.
  RateLimitsMXBean management();

  /// The address of a request's client, found through the trusted proxies. Any thread may ask.
  String clientOf(ServerRequest request);

  /// Tells of each rule whether it applies to a request. It charges nothing.
  List<Finding> explain(ServerRequest request);

  /// A new rehearsal of only these rules, in which dry runs are enforced too.
  Rehearsal enforcing(Set<String> rules);

  /// Takes a request through both stages and to its end, in no time.
  ///
  /// @param now in nanoseconds since the epoch; it must never go back
  /// @return a step for each rule that limits the request
  List<Step> play(long now, ServerRequest request, ServerResponse response, Outcome outcome);
}
