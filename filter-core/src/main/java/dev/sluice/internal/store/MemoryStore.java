package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Meter;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Guard;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreSettings;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps usage in this process, within a memory budget, and starts no thread.
 *
 * <p>Keys are spread over small stripes, each with its own lock, so that growing one never holds a
 * caller for long. Several charges lock their stripes in order, which makes them all or nothing. A
 * stripe remembers its latest time, so a key never sees time go back because of a race.
 */
public final class MemoryStore implements Store {
  public static final long MIN_BYTES = 64L << 10;
  public static final long MAX_BYTES = 1L << 40;

  private static final Key.Kind PARDON = Key.Kind.of("pardon");

  private final StoreClock clock;
  private final KeyHash keyHash;
  private final Stripes stripes;
  private final LongAdder givebacks = new LongAdder();
  private volatile Runnable onClose = () -> {};

  /** Creates a store on the given clock, or else on the system's. */
  public MemoryStore(long maxBytes, @Nullable LongSupplier clock) {
    this(maxBytes, clock, new KeyHash(new SecureRandom()));
  }

  MemoryStore(long maxBytes, @Nullable LongSupplier clock, KeyHash keyHash) {
    this(new Stripes(maxBytes, Stripes.countFor(maxBytes)), StoreClock.of(clock), keyHash);
  }

  MemoryStore(long maxBytes, int stripeCount, @Nullable LongSupplier clock, Random seeds) {
    this(new Stripes(maxBytes, stripeCount), StoreClock.of(clock), new KeyHash(seeds));
  }

  private MemoryStore(Stripes stripes, StoreClock clock, KeyHash keyHash) {
    this.clock = clock;
    this.keyHash = keyHash;
    this.stripes = stripes;
  }

  /** A store for one thread, whose clock never goes back. */
  public static MemoryStore forRehearsal(long maxBytes, LongSupplier clock) {
    return new MemoryStore(
        Stripes.forRehearsal(maxBytes), StoreClock.steady(clock), new KeyHash(new SecureRandom()));
  }

  /**
   * The store for what this node counts itself. Under {@code file:} it has its folder's counts, and
   * must be closed.
   *
   * @throws dev.sluice.ConfigurationException if the folder or its file cannot be used
   */
  public static MemoryStore open(StoreSettings settings) {
    Path folder = StoreSettings.folderOf(settings.url());
    return folder == null
        ? new MemoryStore(settings.maxBytes(), settings.clock())
        : FileStore.open(folder, settings.maxBytes(), settings.clock()).memory;
  }

  /** 128 MB, or an eighth of the heap if that is less. */
  public static long defaultBytes() {
    return Math.min(128L << 20, Runtime.getRuntime().maxMemory() / 8);
  }

  /** Returns a budget that a user gave, if it is within the stated bounds. */
  public static long checkBytes(long maxBytes) {
    if (maxBytes < MIN_BYTES || maxBytes > MAX_BYTES) {
      throw new IllegalArgumentException("the memory for counters must be from 64KB to 1024GB");
    }
    return maxBytes;
  }

  @Override
  public void charge(Charge charge) {
    Policy policy = charge.policy();
    if (!policy.isOneCounter() || charge.settledLater()) {
      chargeAll(List.of(charge));
      return;
    }
    long hash = keyHash.of(charge);
    Stripe stripe = stripes.of(hash);
    long now = clock.getAsLong();
    stripe.lock();
    try {
      now = stripe.notBefore(now);
      if (!heldBack(stripe, hash, charge, now)) {
        charge.markDecided(now, clock.wall(now));
        Counters.take(stripe, hash, (Meter) policy.longest(), charge, now, Meter.Mode.TAKE);
        charge.markTaken(charge.fits() ? this : null);
      }

    } finally {
      stripe.unlock();
    }
    stripes.sweepIfDue(now);
  }

  @Override
  public void charge(List<Charge> charges) {
    if (charges.size() == 1) {
      charge(charges.get(0));
    } else {
      chargeAll(charges);
    }
  }

  private void chargeAll(List<Charge> charges) {
    int count = charges.size();
    long[] hashes = new long[count];
    long[] pardons = new long[count];
    int[] needed = new int[count];
    for (int i = 0; i < count; i++) {
      Charge charge = charges.get(i);
      hashes[i] = keyHash.of(charge);
      pardons[i] = pardonOf(charge);
      needed[i] = stripes.indexOf(hashes[i]);
    }
    long now;
    stripes.lockAll(needed);
    try {
      now = clock.getAsLong();
      for (int i = 0; i < count; i++) {
        stripes.of(hashes[i]).notBefore(now);
        // Asked for together, the keys' slots arrive from memory together.
        stripes
            .of(hashes[i])
            .seek(Counters.counter(hashes[i], (Meter) charges.get(i).policy().longest()));
      }

      boolean allowed = true;
      for (int i = 0; i < count; i++) {
        Charge charge = charges.get(i);
        charge.markDecided(now, clock.wall(now));
        allowed &= !heldBack(stripes.of(hashes[i]), hashes[i], charge, now);
        Counters.check(stripes.of(hashes[i]), hashes[i], pardons[i], charge, now, false);
        allowed &= charge.allowed();
      }
      for (int i = 0; allowed && i < count; i++) {
        Charge charge = charges.get(i);
        if (charge.fits()) {
          charge.clearAnswer();
          take(stripes.of(hashes[i]), hashes[i], charge, now);
        }
      }
    } finally {
      stripes.unlockAll(needed);
    }
    stripes.sweepIfDue(now);
  }

  /** Tells a guard whether its key is new, and returns whether that holds the stage back. */
  private static boolean heldBack(Stripe stripe, long hash, Charge charge, long now) {
    Guard guard = charge.guard();
    if (guard != null) {
      guard.answer(!Counters.hasCount(stripe, hash, charge.policy(), now));
    }
    return charge.heldBack();
  }

  private void take(Stripe stripe, long hash, Charge charge, long now) {
    charge.markDecided(now, clock.wall(now));
    Counters.take(stripe, hash, charge, now);
    if (charge.fits()) {
      charge.markTaken(this);
    }
  }

  @Override
  public void look(Charge charge) {
    long pardon = pardonOf(charge);
    locked(
        keyHash.of(charge),
        (stripe, hash, now) -> {
          charge.markDecided(now, clock.wall(now));
          heldBack(stripe, hash, charge, now);
          Counters.check(stripe, hash, pardon, charge, now, true);
        });
  }

  @Override
  public void settle(Charge charge, long cost, boolean awaited) {
    long pardon = pardonOf(charge);
    Work work =
        (stripe, hash, now) ->
            Counters.settle(stripe, hash, pardon, charge, cost, awaited, now, clock.wall(now));
    if (cost < charge.cost()) {
      givingBack(keyHash.of(charge), work);
    } else {
      locked(keyHash.of(charge), work);
    }
  }

  @Override
  public void ban(Policy policy, Key key, Duration duration) {
    long nanos = policy.checkBan(duration);
    Charge look = new Charge(policy, key, 0);
    long pardon = pardonOf(look);
    locked(
        keyHash.of(look),
        (stripe, hash, now) -> Counters.ban(stripe, hash, pardon, policy, nanos, now));
  }

  @Override
  public boolean reset(Policy policy, Key key) {
    Charge look = Charge.forUsage(policy, key);
    look(look);
    givingBack(keyHash.of(look), (stripe, hash, _) -> Counters.clear(stripe, hash, policy));
    if (policy.lockoutNanos() > 0 && key.owner() == null) {
      // Hashes cannot be searched by owner, so leave a stamp that the owner's keys will see.
      locked(
          keyHash.of(policy, PARDON, key.value()) | 1,
          (stripe, hash, now) -> {
            boolean found = stripe.seek(hash);
            long stamp = Math.max(now + policy.pardonNanos(), stripe.expiry() + 1);
            stripe.set(stamp, 0, 0, 0);
            stripe.save(hash, found, Stripe.HOTTEST, policy, null, now);
          });
    }
    return look.foundAny();
  }

  /** The stamp of the latest pardon of a charge's owner, or 0. */
  long pardonOf(Charge charge) {
    String owner = charge.key().owner();
    if (owner == null || charge.policy().lockoutNanos() == 0) {
      return 0;
    }
    long hash = keyHash.of(charge.policy(), PARDON, owner) | 1;
    Stripe stripe = stripes.of(hash);
    stripe.lock();
    try {
      return stripe.seek(hash) ? stripe.expiry() : 0;
    } finally {
      stripe.unlock();
    }
  }

  /** Each rule's share of the table. It reads the whole table, so it is for operators. */
  public Map<String, Census.Share> census() {
    return stripes.census.take(stripes, clock.getAsLong());
  }

  /** The bytes that the counters hold. */
  public long bytes() {
    return stripes.bytes();
  }

  /** The store's elapsed time, which never goes back. It starts at the wall clock's reading. */
  public long now() {
    return clock.getAsLong();
  }

  /** The wall clock, in nanoseconds since the epoch. */
  public long wall() {
    return clock.wall(now());
  }

  /** The wall clock's reading at an elapsed time that was just read. */
  long wall(long now) {
    return clock.wall(now);
  }

  @Override
  public void close() {
    onClose.run();
  }

  void onClose(Runnable action) {
    onClose = action;
  }

  StoreClock clock() {
    return clock;
  }

  Stripes stripes() {
    return stripes;
  }

  public KeyHash keyHash() {
    return keyHash;
  }

  /** Counts the calls that may have made a key whole ahead of its time. */
  long givebacks() {
    return givebacks.sum();
  }

  void givingBack(long hash, Work work) {
    locked(hash, work);
    givebacks.increment();
  }

  interface Work {
    void run(Stripe stripe, long hash, long now);
  }

  void locked(long hash, Work work) {
    Stripe stripe = stripes.of(hash);
    stripe.lock();
    try {
      work.run(stripe, hash, stripe.notBefore(clock.getAsLong()));
    } finally {
      stripe.unlock();
    }
  }
}
