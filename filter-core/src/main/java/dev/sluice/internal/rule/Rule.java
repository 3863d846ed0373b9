package dev.sluice.internal.rule;

import dev.sluice.HeaderStyle;
import dev.sluice.internal.net.AddressSet;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// One named limit on some requests. Settings, builder calls and annotations all make this record.
///
/// @param keysPerAddress the new keys that one public address may bring at a time; 0 for any number
public record Rule(
    String name,
    Scope scope,
    Counting counting,
    int keysPerAddress,
    Set<HeaderStyle> headers,
    RefusalFormat refusal) {
  /// The requests that a rule applies to.
  ///
  /// @param paths none if only annotations and code reach the rule
  /// @param methods none for all
  public record Scope(
      List<PathPattern> paths, List<PathPattern> exclude, Set<String> methods, AddressSet exempt) {}

  /// How a rule counts. Rules that agree in this and in their name can share one count.
  ///
  /// @param refunded the statuses whose charge is given back
  public record Counting(Keys keys, Plans plans, Costs costs, BitSet refunded) {
    @Override
    public String toString() {
      return plans + "; key " + keys + (plans.plain().dryRun() ? "; dry run" : "");
    }
  }

  /// How a rule words a refusal.
  ///
  /// @param body in place of the standard one
  /// @param contentType that body's type, or a type for the standard JSON
  public record RefusalFormat(
      int status, Optional<String> body, Optional<String> contentType, boolean errorPage) {}

  /// Whether the rule reads a user, role, attribute or function, and so runs after authentication.
  public boolean needsApplication() {
    return Stream.concat(
            counting.keys.parts().stream(),
            Stream.of(counting.plans.extractor(), counting.costs.extractor()))
        .anyMatch(each -> each != null && each.origin() == Extractor.Origin.APPLICATION);
  }

  public boolean dryRun() {
    return counting.plans.plain().dryRun();
  }

  @Override
  public String toString() {
    return "rule " + name + ": " + counting;
  }
}
