package dev.sluice.spi;

import dev.sluice.Decision;
import dev.sluice.internal.algorithm.Durations;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rule's charge on one key, and what became of it. The caller makes it, a {@link Store} writes
 * each limit's answer into it, and the application reads it as its {@link Decision}, which tells of
 * the tightest limit. They share one object so that a decision allocates only once.
 */
public final class Charge implements Decision {
  /** The wait of a cost that is more than the limit. */
  public static final long NEVER = Long.MAX_VALUE;

  public static final long MAX_COST = 1_000_000;

  private static final VarHandle REFUNDED = refundedHandle();
  private static final Duration OUTAGE_RETRY = Duration.ofSeconds(1);

  private final Policy policy;
  private final long cost;
  private final @Nullable Consumer<StoreException> onFailure;
  private long maxDelayNanos = Long.MAX_VALUE;

  // A key's fields, so that the key itself need not reach the heap.
  private Key.Kind kind;
  private Object identity;
  private @Nullable String owner;

  private @Nullable Guard guard;
  private boolean addressStoodIn;

  private @Nullable Limit deciding;
  private long remaining = Long.MAX_VALUE;
  private long waitNanos;
  private long resetNanos;
  private long nextNanos;
  private long delayNanos;

  private boolean settledLater;
  private long decidedAt;
  private @Nullable Store takenBy;
  private boolean unavailable;

  @SuppressWarnings("UnusedVariable") // Used through REFUNDED.
  private boolean refunded;

  public Charge(Policy policy, Key key, long cost) {
    this(policy, key, cost, null);
  }

  /** {@code onFailure} hears when a shared store fails this charge or its settlement. */
  public Charge(Policy policy, Key key, long cost, @Nullable Consumer<StoreException> onFailure) {
    this.cost = cost;
    this.onFailure = onFailure;
    this.policy = policy;
    this.kind = key.kind();
    this.identity = key.identity();
    this.owner = key.owner();
  }

  /** Returns a cost that a user gave, if it is within the stated bounds. */
  public static long checkCost(long cost) {
    if (cost < 1 || cost > MAX_COST) {
      throw new IllegalArgumentException("a cost is from 1 to 1000000, not " + cost);
    }
    return cost;
  }

  public long cost() {
    return cost;
  }

  /** The longest turn that the caller can wait for at a leaky bucket. */
  public long maxDelayNanos() {
    return maxDelayNanos;
  }

  public void limitDelay(long maxDelayNanos) {
    this.maxDelayNanos = maxDelayNanos;
  }

  /** Records one limit's answer. The parameters mean what the methods of the same name return. */
  public void answer(Limit limit, long remaining, long waitNanos, long resetNanos, long nextNanos) {
    if (isLooserThan(remaining, waitNanos, resetNanos)) {
      this.deciding = limit;
      this.remaining = remaining;
      this.waitNanos = waitNanos;
      this.resetNanos = resetNanos;
      this.nextNanos = nextNanos;
    }
  }

  /** Records the turn that a leaky bucket offers, whether or not the caller can wait for it. */
  public void offerTurn(long delayNanos) {
    this.delayNanos = delayNanos;
  }

  /** Puts a lockout in place of the answer: nothing is left until it ends. */
  public void lockedFor(long nanos) {
    waitNanos = waitNanos == NEVER ? NEVER : nanos;
    remaining = 0;
    resetNanos = nanos;
    nextNanos = nanos;
    delayNanos = 0;
  }

  /** Forgets the answer, so that the charge can be put again. */
  public void clearAnswer() {
    deciding = null;
    remaining = Long.MAX_VALUE;
    waitNanos = 0;
    resetNanos = 0;
    nextNanos = 0;
    delayNanos = 0;
  }

  /** Orders answers: the longest wait, then the least remaining, then the latest reset. */
  public boolean isTighterThan(@Nullable Charge other) {
    return other == null || other.isLooserThan(remaining, waitNanos, resetNanos);
  }

  private boolean isLooserThan(long remaining, long waitNanos, long resetNanos) {
    if (waitNanos != this.waitNanos) {
      return waitNanos > this.waitNanos;
    }
    return remaining != this.remaining ? remaining < this.remaining : resetNanos > this.resetNanos;
  }

  /** Whether every limit that answered has room. */
  public boolean fits() {
    return waitNanos == 0;
  }

  /** The limit that gave the answer, if any did. */
  public @Nullable Limit decidingLimit() {
    return deciding;
  }

  /** The units left, after the cost if it was taken. */
  @Override
  public long remaining() {
    return remaining;
  }

  /** The time until the cost fits: 0 if it does, {@link #NEVER} if it cannot. */
  public long waitNanos() {
    return waitNanos;
  }

  /** The time until the allowance is whole. */
  public long resetNanos() {
    return resetNanos;
  }

  /** The time until more than {@link #remaining} is left; 0 if the allowance is whole. */
  public long nextNanos() {
    return nextNanos;
  }

  /** The time until the caller's turn at a leaky bucket. */
  public long delayNanos() {
    return delayNanos;
  }

  public Policy policy() {
    return policy;
  }

  public Key key() {
    return new Key(kind, identity, owner);
  }

  /**
   * Marks the key as one that a client could invent. One address may then bring the rule only so
   * many new keys at a time, and {@linkplain #addressStoodIn stands in} for further ones.
   *
   * @param address gives null for a client that is left alone. It is called only while the charge
   *     is being decided, and in memory only for a key that has no count
   */
  public void guard(int keysPerAddress, Supplier<@Nullable Key> address) {
    guard = new Guard(keysPerAddress, address);
  }

  public @Nullable Guard guard() {
    return guard;
  }

  /** Whether the charge has a guard that {@linkplain Guard#holdsBack holds its stage back}. */
  public boolean heldBack() {
    return guard != null && guard.holdsBack();
  }

  /** Puts the client's address in place of a new key that it has no place for. */
  public void standIn(Key address) {
    kind = address.kind();
    identity = address.identity();
    owner = address.owner();
    guard = null;
    addressStoodIn = true;
  }

  /** Whether {@link #key} is now the client's address, because that brought too many new keys. */
  public boolean addressStoodIn() {
    return addressStoodIn;
  }

  /** Promises a call of {@link #refund} or {@link #keep}. A lockout then starts at the keep. */
  public void settleLater() {
    settledLater = true;
  }

  public boolean settledLater() {
    return settledLater;
  }

  /** The store's time at the decision, in nanoseconds since the epoch. */
  public long decidedAt() {
    return decidedAt;
  }

  public void markDecided(long now) {
    decidedAt = now;
  }

  /** Records that the cost was taken, and which store to settle with. */
  public void markTaken(@Nullable Store store) {
    takenBy = store;
  }

  public boolean taken() {
    return takenBy != null;
  }

  /** Whoever hears of failures, as given to the constructor. */
  public @Nullable Consumer<StoreException> onFailure() {
    return onFailure;
  }

  /** Reports that a shared store failed this charge or its settlement. */
  public void storeFailed(StoreException failure) {
    if (onFailure != null) {
      onFailure.accept(failure);
    }
  }

  /** Refuses the charge because the store cannot be reached. */
  public void markUnavailable() {
    unavailable = true;
  }

  /** Whether the store could not be reached, and the policy is to deny. */
  public boolean unavailable() {
    return unavailable;
  }

  /** Whether this charge stops the request, or would if it were enforced. */
  public boolean refused() {
    return !fits() || unavailable;
  }

  /** Says that the cost will not be refunded, which may start a lockout. */
  public void keep() {
    Store store = takenBy;
    if (store != null && policy.lockoutNanos() > 0 && !(boolean) REFUNDED.getVolatile(this)) {
      store.keep(this);
    }
  }

  @Override
  public void refund() {
    Store store = takenBy;
    if (store != null && REFUNDED.compareAndSet(this, false, true)) {
      store.refund(this);
      if (guard != null) {
        guard.refunded();
      }
    }
  }

  @Override
  public boolean allowed() {
    return !refused() || policy.dryRun();
  }

  @Override
  public String rule() {
    return policy.rule();
  }

  @Override
  public String client() {
    return key().shown();
  }

  @Override
  public long limit() {
    return deciding == null ? Long.MAX_VALUE : deciding.capacity();
  }

  @Override
  public boolean canEverPass() {
    return waitNanos() != NEVER;
  }

  @Override
  public Duration retryAfter() {
    return unavailable ? OUTAGE_RETRY : Duration.ofNanos(waitNanos());
  }

  @Override
  public Duration resetAfter() {
    return Duration.ofNanos(resetNanos());
  }

  @Override
  public Duration delay() {
    return refused() || policy.dryRun() ? Duration.ZERO : Duration.ofNanos(delayNanos());
  }

  @Override
  public String toString() {
    if (deciding == null) {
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
