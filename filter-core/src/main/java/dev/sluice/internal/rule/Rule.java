package dev.sluice.internal.rule;

import dev.sluice.HeaderStyle;
import dev.sluice.internal.net.AddressSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
      List<PathPattern> paths,
      List<PathPattern> exclude,
      Set<String> methods,
      AddressSet exempt,
      @Nullable Condition when,
      @Nullable Condition unless) {
    /// Whether it leaves out some of the requests that reach it.
    public boolean isNarrowed() {
      return !(exclude.isEmpty() && methods.isEmpty() && exempt.isEmpty())
          || when != null
          || unless != null;
    }
  }

  /// How a rule counts. Rules that agree in this and in their name can share one count.
  public record Counting(Keys keys, Plans plans, Costs costs, Settlement settlement) {
    @Override
    public String toString() {
      return plans + "; key " + keys + (plans.reader().dryRun() ? "; dry run" : "");
    }
  }

  /// What becomes of a charge when its response ends.
  ///
  /// @param refunded the statuses whose charge is given back
  public record Settlement(
      BitSet refunded, @Nullable Condition refundUnless, @Nullable Extractor finalCost) {
    /// All that is read when the response has ended.
    public Stream<Extractor> extractors() {
      return Stream.concat(
          Stream.ofNullable(finalCost),
          Stream.ofNullable(refundUnless)
              .flatMap(condition -> condition.clauses().stream())
              .map(Condition.Clause::source));
    }

    public boolean refunds(int status, ClientRequest request, String rule) {
      return status > 0
          && refunded.get(status)
          && (refundUnless == null || refundUnless.test(request, rule) == Condition.Truth.NO);
    }
  }

  /// How a rule words a refusal.
  ///
  /// @param body in place of the standard one
  /// @param contentType that body's type, or a type for the standard JSON
  public record RefusalFormat(
      int status, Optional<String> body, Optional<String> contentType, boolean errorPage) {}

  /// All that the rule reads before the application runs.
  public List<Extractor> extractors() {
    List<@Nullable Extractor> all = new ArrayList<>(counting.keys.parts());
    Collections.addAll(
        all, counting.plans.extractor(), counting.plans.ownLimits(), counting.costs.extractor());
    Stream.of(scope.when, scope.unless)
        .filter(Objects::nonNull)
        .forEach(condition -> condition.clauses().forEach(clause -> all.add(clause.source())));
    return all.stream().filter(Objects::nonNull).toList();
  }

  /// Whether the rule reads a user, role, attribute or function, and so runs after authentication.
  public boolean needsApplication() {
    return extractors().stream().anyMatch(each -> each.origin() == Extractor.Origin.APPLICATION);
  }

  public boolean dryRun() {
    return counting.plans.reader().dryRun();
  }

  @Override
  public String toString() {
    return "rule " + name + ": " + counting;
  }
}
