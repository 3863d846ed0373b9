package dev.sluice.spi;

import dev.sluice.Decision;
import dev.sluice.Usage;
import dev.sluice.internal.algorithm.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  public static final long MAX_COST = 1_000_000_000_000L;

  private static final Duration SOON = Duration.ofSeconds(1);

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
  private @Nullable List<Usage> usage;

  private boolean settledLater;
  private long decidedAt;
  private long takenAt;
  private @Nullable Settler takenBy;
  private boolean unavailable;
  private boolean degraded;
  private boolean inParts;

  // Guarded by this.
  private boolean kept;
  private boolean settled;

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

  /** A look that keeps each limit's {@link #usage}. */
  public static Charge forUsage(Policy policy, Key key) {
    Charge look = new Charge(policy, key, 0);
    look.usage = new ArrayList<>();
    return look;
  }

  /** A look at when a line of callers could have had so many units between them. */
  public static Charge forLine(Policy policy, Key key, long units) {
    Charge look = new Charge(policy, key, Math.min(units, MAX_COST));
    look.inParts = true;
    return look;
  }

  /** Returns a cost that a user gave, if it is within the stated bounds. */
  public static long checkCost(long cost) {
    if (cost < 0 || cost > MAX_COST) {
      throw new IllegalArgumentException("a cost is from 0 to 1000000000000, not " + cost);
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

  /** Records one limit's answer. {@code left} is negative past the limit. */
  public void answer(Limit limit, long left, long waitNanos, long resetNanos, long nextNanos) {
    long remaining = Math.max(0, left);
    if (usage != null) {
      long count = limit.capacity();
      usage.add(
          new Usage(limit.text(), count, count - left, remaining, Duration.ofNanos(resetNanos)));
    }
    if (isLooserThan(remaining, waitNanos, resetNanos)) {
      this.deciding = limit;
      this.remaining = remaining;
      this.waitNanos = waitNanos;
      this.resetNanos = resetNanos;
      this.nextNanos = nextNanos;
    }
  }

  /** This charge's wait at a limit that could give as many single units after {@code nanos}. */
  public long waitAt(Limit limit, long nanos) {
    return cost > limit.capacity() && !inParts ? NEVER : nanos;
  }

  /** Records the turn that a leaky bucket offers, whether or not the caller can wait for it. */
  public void offerTurn(long delayNanos) {
    this.delayNanos = delayNanos;
  }

  /** Adds a lockout to the limits' answers: nothing is left until it ends. */
  public void lockedFor(long nanos) {
    nextNanos = Math.max(remaining == 0 ? nextNanos : 0, nanos);
    waitNanos = Math.max(waitNanos, nanos);
    resetNanos = Math.max(resetNanos, nanos);
    remaining = 0;
    delayNanos = 0;
  }

  /**
   * Shortens a refusal's wait, because charges that may yet be refunded are all that is in its way.
   */
  public void retrySoon() {
    waitNanos = Math.min(waitNanos, SOON.toNanos());
  }

  /** Each limit's answer, if this was made {@link #forUsage}. */
  public List<Usage> usage() {
    return usage == null ? List.of() : List.copyOf(usage);
  }

  /** Whether a look {@link #forUsage} met any usage, or a lockout. */
  public boolean foundAny() {
    return !fits() || usage().stream().anyMatch(each -> each.used() > 0);
  }

  /** Forgets the answer, so that the charge can be put again. */
  public void clearAnswer() {
    if (usage != null) {
      usage.clear();
    }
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

  /** Promises a call of {@link #settle} or {@link #keep}. Until then it awaits its outcome. */
  public void settleLater() {
    settledLater = true;
  }

  public boolean settledLater() {
    return settledLater;
  }

  /** The wall clock's reading at the decision, in nanoseconds since the epoch. */
  public long decidedAt() {
    return decidedAt;
  }

  /** The same moment on the clock by which the store counts rates. */
  public long takenAt() {
    return takenAt;
  }

  /** For a store that has only the wall clock. */
  public void markDecided(long now) {
    markDecided(now, now);
  }

  public void markDecided(long now, long wall) {
    takenAt = now;
    decidedAt = wall;
  }

  /** Records that the cost was taken, and which store to settle with. */
  public void markTaken(@Nullable Settler store) {
    takenBy = store;
  }

  public boolean taken() {
    return takenBy != null;
  }

  /** Reports that a shared store failed this charge or its settlement. */
  public void storeFailed(StoreException failure) {
    degraded |= !taken();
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

  /** Says that the cost stands, which may start a lockout. The application may still settle it. */
  public void keep() {
    if (settledLater || policy.lockoutNanos() > 0) {
      settle(cost, false);
    }
  }

  @Override
  public void settle(long finalCost) {
    settle(checkCost(finalCost), true);
  }

  private void settle(long finalCost, boolean last) {
    Settler store = takenBy;
    boolean awaited;
    synchronized (this) {
      if (store == null || settled || (kept && !last)) {
        return;
      }
      awaited = settledLater && !kept;
      kept = true;
      settled = last;
    }
    if (awaited || finalCost != cost || policy.lockoutNanos() > 0) {
      store.settle(this, finalCost, awaited);
    }
  }

  @Override
  public void forgive() {
    refund();
    try {
      if (takenBy != null) {
        takenBy.reset(policy, key());
      }
    } catch (StoreException e) {
      storeFailed(e);
    }
  }

  @Override
  public boolean degraded() {
    return degraded;
  }

  @Override
  public String limitText() {
    return deciding == null ? "" : deciding.text();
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
    return allowed() ? Duration.ZERO : unavailable ? SOON : Duration.ofNanos(waitNanos);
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
}
