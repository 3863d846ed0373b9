package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Bucket;
import dev.sluice.internal.algorithm.Label;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.internal.algorithm.Quota;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** What a store needs to know of a rule, under one plan. */
public final class Policy {
  /** What a charge gets while a shared store cannot be reached. */
  public enum OnFailure {
    LOCAL,
    ALLOW,
    DENY
  }

  private final Label rule;
  private final long lockoutNanos;
  private final boolean dryRun;
  private final OnFailure onFailure;
  private final boolean paces;
  private final int renewed;

  // An array, because the memory store walks it on every decision.
  final Meter[] meters;

  /** The meter with the longest period, whose counter stands for the key in a census. */
  final Meter longest;

  /** Creates a policy; {@code lockoutNanos} is 0 for none. */
  public Policy(
      String rule, List<Meter> meters, long lockoutNanos, boolean dryRun, OnFailure onFailure) {
    this.rule = Label.of(rule);
    this.meters = meters.toArray(new Meter[0]);
    this.lockoutNanos = lockoutNanos;
    this.dryRun = dryRun;
    this.onFailure = onFailure;
    this.paces = meters.stream().anyMatch(meter -> meter instanceof Bucket b && b.paces());
    this.longest = Collections.max(meters, Comparator.comparingLong(m -> m.limit().periodNanos()));
    this.renewed =
        meters.stream()
            .filter(meter -> !(meter instanceof Quota))
            .min(Comparator.comparingLong(meter -> meter.spanNanos(0)))
            .map(meters::indexOf)
            .orElse(-1);
  }

  public Label rule() {
    return rule;
  }

  public List<Meter> meters() {
    return List.of(meters);
  }

  public long lockoutNanos() {
    return lockoutNanos;
  }

  /**
   * The index of the meter that a lockout's end clears: the shortest that is no quota, or else -1.
   * Were it to clear more, being locked out would be a way to renew a day's or a month's allowance.
   */
  public int renewed() {
    return renewed;
  }

  /** Whether the end of a lockout renews a limit sooner than time alone would. */
  public boolean lockoutLoosens() {
    return lockoutNanos > 0 && renewed >= 0 && lockoutNanos < meters[renewed].spanNanos(0);
  }

  /** A dry run is charged as if enforced, but its refusal stops no other charge. */
  public boolean dryRun() {
    return dryRun;
  }

  public OnFailure onFailure() {
    return onFailure;
  }

  /** Whether one of the meters is a leaky bucket. */
  public boolean paces() {
    return paces;
  }
}
