package dev.sluice.internal.monitor;

import dev.sluice.RateLimitListener.Outcome;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** One rule's counts since start-up. They outlive reloads. */
public final class Tally {
  private static final int REQUESTS_TO_SEE_A_KEY = 1_000;

  private final LongAdder[] outcomes = new LongAdder[Outcome.values().length];
  final LongAdder storeFailures = new LongAdder();

  private final AtomicInteger keyless = new AtomicInteger();
  private volatile boolean keyJudged;

  Tally() {
    Arrays.setAll(outcomes, i -> new LongAdder());
  }

  public long count(Outcome outcome) {
    return adder(outcome).sum();
  }

  public long storeFailures() {
    return storeFailures.sum();
  }

  @SuppressWarnings("EnumOrdinal") // An index within this process only.
  LongAdder adder(Outcome outcome) {
    return outcomes[outcome.ordinal()];
  }

  public boolean isWatchingKeys() {
    return !keyJudged;
  }

  /** Notes whether a request had the rule's key. Returns true once, if none of the first did. */
  public boolean isKeyNeverThere(boolean present) {
    if (present || keyless.incrementAndGet() == REQUESTS_TO_SEE_A_KEY) {
      keyJudged = true;
      return !present;
    }
    return false;
  }
}
