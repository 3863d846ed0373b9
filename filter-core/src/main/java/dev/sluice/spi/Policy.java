package dev.sluice.spi;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.internal.algorithm.Digest;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.algorithm.Meters;
import java.time.Duration;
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
  private final boolean unnamed;

  // Worked out once, because each decision asks for them.
  private final long ruleId;
  private final boolean paces;
  private final boolean oneCounter;
  private final Limit longest;
  private final Limit unsettled;
  private final int hash;

  /// Creates a policy of one or more limits; `lockoutNanos` is 0 for none.
  public Policy(
      String rule,
      List<Limit> limits,
      long lockoutNanos,
      boolean dryRun,
      OnStoreFailure onFailure) {
    this(rule, limits, lockoutNanos, dryRun, onFailure, false);
  }

  private Policy(
      String rule,
      List<Limit> limits,
      long lockoutNanos,
      boolean dryRun,
      OnStoreFailure onFailure,
      boolean unnamed) {
    this.unnamed = unnamed;
    this.rule = rule;
    this.limits = List.copyOf(limits);
    this.lockoutNanos = lockoutNanos;
    this.dryRun = dryRun;
    this.onFailure = onFailure;
    this.ruleId = Digest.of(rule);
    this.oneCounter = limits.size() == 1 && lockoutNanos == 0;
    this.paces = limits.stream().anyMatch(limit -> limit.algorithm() == Algorithm.LEAKY_BUCKET);
    this.longest = Collections.max(limits, Comparator.comparingLong(Limit::periodNanos));
    this.unsettled = Meters.unsettled(limits);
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

  /// The sliding window in which a store counts the charges that [await their
  /// outcome][Charge#settleLater].
  public Limit unsettled() {
    return unsettled;
  }

  /// How long a [reset][Store#reset] of an owner must be remembered: as long as what it clears.
  public long pardonNanos() {
    return limits.stream()
        .mapToLong(
            limit -> limit.algorithm() == null ? limit.periodNanos() * 9 / 8 : limit.spanNanos(0))
        .reduce(lockoutNanos, Math::max);
  }

  /// The length of a [ban][Store#ban] in nanoseconds.
  ///
  /// @throws IllegalArgumentException unless this has a lockout, and it is from 1 ms to 366 days
  public long checkBan(Duration duration) {
    if (lockoutNanos == 0) {
      throw new IllegalArgumentException(
          "rule " + rule + " has no lockout, so it cannot ban; give it one, as in lockout = 30m");
    }
    return Durations.checkedNanos(duration);
  }

  /// This policy for a limiter that was given no name.
  public Policy unnamed() {
    return new Policy(rule, limits, lockoutNanos, dryRun, onFailure, true);
  }

  /// Whether the rule's name says too little, so that counts are shared only under equal limits.
  public boolean isUnnamed() {
    return unnamed;
  }

  /// A dry run is charged as if enforced, but its refusal stops no other charge.
  public boolean dryRun() {
    return dryRun;
  }

  /// What a charge gets while a shared store cannot be reached.
  public OnStoreFailure onFailure() {
    return onFailure;
  }

  /// Whether it has one limit and no lockout, so that a charge is all or nothing by itself.
  public boolean isOneCounter() {
    return oneCounter;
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
    return List.of(rule, limits, lockoutNanos, dryRun, onFailure, unnamed);
  }
}
