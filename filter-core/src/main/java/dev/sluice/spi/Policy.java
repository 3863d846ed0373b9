package dev.sluice.spi;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.internal.algorithm.Digest;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a store needs to know of a rule, under one plan. Policies compare by value.
public final class Policy {
  private final String rule;
  private final List<Limit> limits;
  private final long lockoutNanos;
  private final boolean dryRun;
  private final OnStoreFailure onFailure;

  // Worked out once, because each decision asks for them.
  private final long ruleId;
  private final boolean paces;
  private final Limit longest;
  private final int hash;

  /// Creates a policy of one or more limits; `lockoutNanos` is 0 for none.
  public Policy(
      String rule,
      List<Limit> limits,
      long lockoutNanos,
      boolean dryRun,
      OnStoreFailure onFailure) {
    this.rule = rule;
    this.limits = List.copyOf(limits);
    this.lockoutNanos = lockoutNanos;
    this.dryRun = dryRun;
    this.onFailure = onFailure;
    this.ruleId = Digest.of(rule);
    this.paces = limits.stream().anyMatch(limit -> limit.algorithm() == Algorithm.LEAKY_BUCKET);
    this.longest = Collections.max(limits, Comparator.comparingLong(Limit::periodNanos));
    this.hash = parts().hashCode();
  }

  public String rule() {
    return rule;
  }

  /// 64 bits that depend on the rule's name alone.
  public long ruleId() {
    return ruleId;
  }

  public List<Limit> limits() {
    return limits;
  }

  /// The limit with the longest period.
  public Limit longest() {
    return longest;
  }

  public long lockoutNanos() {
    return lockoutNanos;
  }

  /// The index of the limit that a lockout's end clears: the shortest that is no quota, or else -1.
  public int renewed() {
    return limits.stream()
        .filter(limit -> limit.algorithm() != null)
        .min(Comparator.comparingLong(limit -> limit.spanNanos(0)))
        .map(limits::indexOf)
        .orElse(-1);
  }

  /// Whether the end of a lockout renews a limit sooner than time alone would.
  public boolean lockoutLoosens() {
    return lockoutNanos > 0 && renewed() >= 0 && lockoutNanos < limits.get(renewed()).spanNanos(0);
  }

  /// A dry run is charged as if enforced, but its refusal stops no other charge.
  public boolean dryRun() {
    return dryRun;
  }

  /// What a charge gets while a shared store cannot be reached.
  public OnStoreFailure onFailure() {
    return onFailure;
  }

  /// Whether one of the limits is a leaky bucket.
  public boolean paces() {
    return paces;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Policy policy
            && hash == policy.hash
            && parts().equals(policy.parts()));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  private List<Object> parts() {
    return List.of(rule, limits, lockoutNanos, dryRun, onFailure);
  }
}
