package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Claim;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.algorithm.Label;
import dev.sluice.internal.algorithm.Meter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One rule's claim on one key, and what became of it. It has the methods of the public {@code
 * Decision}, so that a subclass can be handed to the user with no second allocation.
 */
public class Charge extends Claim {
  private static final VarHandle REFUNDED = refundedHandle();
  private static final Duration OUTAGE_RETRY = Duration.ofSeconds(1);

  private final Policy policy;

  // A key's fields, so that the key itself need not reach the heap.
  final Label kind;
  final Object identity;
  final @Nullable String owner;

  // The memory store's notes, between locking and charging.
  long hash;
  long pardon;

  private boolean settledLater;
  private long decidedAt;
  private @Nullable Store takenBy;
  private boolean unavailable;

  @SuppressWarnings("UnusedVariable") // Used through REFUNDED.
  private boolean refunded;

  public Charge(Policy policy, Key key, long cost) {
    super(cost);
    this.policy = policy;
    this.kind = key.kind();
    this.identity = key.identity();
    this.owner = key.owner();
  }

  public final Policy policy() {
    return policy;
  }

  public final Key key() {
    return new Key(kind, identity, owner);
  }

  /** Promises a call of {@link #refund} or {@link #keep}. A lockout then starts at the keep. */
  public final void settleLater() {
    settledLater = true;
  }

  public final boolean settledLater() {
    return settledLater;
  }

  /** The store's time at the decision, in nanoseconds since the epoch. */
  public final long decidedAt() {
    return decidedAt;
  }

  public final void markDecided(long now) {
    decidedAt = now;
  }

  /** Records that the cost was taken, and which store to settle with. */
  public final void markTaken(@Nullable Store store) {
    takenBy = store;
  }

  public final boolean taken() {
    return takenBy != null;
  }

  /** Called when a shared store fails this charge or its settlement. */
  protected void storeFailed(StoreException failure) {}

  final void markUnavailable() {
    unavailable = true;
  }

  /** Whether the store could not be reached, and the policy is to deny. */
  public final boolean unavailable() {
    return unavailable;
  }

  /** Whether this charge stops the request, or would if it were enforced. */
  public final boolean refused() {
    return !fits() || unavailable;
  }

  /** Says that the cost will not be refunded, which may start a lockout. */
  public final void keep() {
    Store store = takenBy;
    if (store != null && policy.lockoutNanos() > 0 && !(boolean) REFUNDED.getVolatile(this)) {
      store.keep(this);
    }
  }

  public final void refund() {
    Store store = takenBy;
    if (store != null && REFUNDED.compareAndSet(this, false, true)) {
      store.refund(this);
    }
  }

  public final boolean allowed() {
    return !refused() || policy.dryRun();
  }

  public final String rule() {
    return policy.rule().text();
  }

  public final String client() {
    return key().shown();
  }

  public final long limit() {
    Meter meter = meter();
    return meter == null ? Long.MAX_VALUE : meter.capacity();
  }

  public final boolean canEverPass() {
    return waitNanos() != NEVER;
  }

  public final Duration retryAfter() {
    return unavailable ? OUTAGE_RETRY : Duration.ofNanos(waitNanos());
  }

  public final Duration resetAfter() {
    return Duration.ofNanos(resetNanos());
  }

  public final Duration delay() {
    return refused() || policy.dryRun() ? Duration.ZERO : Duration.ofNanos(delayNanos());
  }

  @Override
  public final String toString() {
    if (meter() == null) {
      return rule() + ": " + (unavailable ? "the store is unavailable" : "not counted");
    }
    String left = rule() + ": " + remaining() + " of " + limit() + " left";
    if (fits()) {
      return left;
    }
    return left
        + (canEverPass()
            ? ", refused for " + Durations.ceilSeconds(waitNanos()) + " s"
            : ", the cost can never fit");
  }

  private static VarHandle refundedHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Charge.class, "refunded", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Charge.refunded is missing", e);
    }
  }
}
