package dev.sluice.spring;

import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.jmx.RateLimitsMXBean.LimitUsage;
import dev.sluice.jmx.RateLimitsMXBean.RefusedClient;
import dev.sluice.jmx.RateLimitsMXBean.RuleCounts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/// `/actuator/sluice`. It only reads, unless `management.endpoint.sluice.access` is `unrestricted`.
@Endpoint(id = "sluice", defaultAccess = Access.READ_ONLY)
public final class SluiceEndpoint {
  /// What `/actuator/sluice` shows.
  ///
  /// @param configuration the rules and settings in force, a line each, without passwords
  /// @param rules each rule's counts on this node
  /// @param mostRefused the clients that were refused most
  /// @param memoryBytes what counters hold in this node's memory
  public record Overview(
      List<String> configuration,
      List<RuleCounts> rules,
      List<RefusedClient> mostRefused,
      long memoryBytes)
      implements OperationResponseBody {}

  private final RateLimitsMXBean sluice;

  SluiceEndpoint(RateLimitsMXBean sluice) {
    this.sluice = sluice;
  }

  /// The rules and their counts.
  @ReadOperation
  public Overview overview() {
    return new Overview(
        sluice.getConfiguration().lines().map(String::strip).toList(),
        sluice.getRules(),
        sluice.getMostRefused(),
        sluice.getMemoryBytes());
  }

  /// What a key has used of a rule's limits, or of a plan's.
  @ReadOperation
  public List<LimitUsage> usage(
      @Selector String rule, @Nullable String key, @Nullable String plan) {
    return asked(() -> sluice.usage(rule, Objects.toString(key, ""), Objects.toString(plan, "")));
  }

  /// Locks a key out for a time such as `2h`.
  @WriteOperation
  public void ban(@Selector String rule, @Nullable String key, String duration) {
    asked(() -> {
      sluice.ban(rule, Objects.toString(key, ""), duration);
      return true;
    });
  }

  /// Clears a key's usage and lockout, and tells whether it had any.
  @DeleteOperation
  public Map<String, Boolean> reset(@Selector String rule, @Nullable String key) {
    return Map.of("cleared", asked(() -> sluice.reset(rule, Objects.toString(key, ""))));
  }

  private static <T> T asked(Supplier<T> operation) {
    try {
      return operation.get();
    } catch (IllegalArgumentException e) {
      String reason = String.valueOf(e.getMessage());
      throw new InvalidEndpointRequestException(reason, reason, e);
    }
  }
}
