package dev.sluice.internal.monitor;

import dev.sluice.RateLimitListener;
import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.Request;
import dev.sluice.spi.Charge;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Everything that watches one engine. Nothing here can change a decision.
public final class Monitor {
  private static final int FIRST_REQUESTS = 1_000;
  private static final int LATER_ONE_IN = 64;

  private final Log log;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final Set<String> introduced = ConcurrentHashMap.newKeySet();
  private final MostRefused mostRefused = new MostRefused();
  private final RefusalLog refusalLog;
  private volatile List<RateLimitListener> listeners = List.of();
  // Threads may miss each other's counting, which only adds checks.
  private int checks;

  public Monitor(Log log) {
    this.log = log;
    this.refusalLog = new RefusalLog(log, tallies, mostRefused);
  }

  public Log log() {
    return log;
  }

  public MostRefused mostRefused() {
    return mostRefused;
  }

  public Tally tally(String rule) {
    return tallies.computeIfAbsent(rule, _ -> new Tally());
  }

  /// Whether to search a request for signs of a wrong set-up: each of the first, and then a few.
  public boolean isSpotCheck() {
    return (checks < FIRST_REQUESTS && ++checks > 0)
        || ThreadLocalRandom.current().nextInt(LATER_ONE_IN) == 0;
  }

  /// Tells the listeners of a rule's name, unless they know it.
  public void introduce(String rule) {
    if (introduced.add(rule)) {
      tell(listener -> listener.onRule(rule));
    }
  }

  /// Counts a charge, given whether its stage as a whole passed.
  public void decided(Tally tally, Charge charge, boolean passed, @Nullable Request request) {
    Outcome outcome;
    if (charge.refused()) {
      outcome = charge.policy().dryRun() ? Outcome.WOULD_REFUSE : Outcome.REFUSED;
      mostRefused.add(charge);
    } else if (passed) {
      outcome = charge.delayNanos() > 0 ? Outcome.DELAYED : Outcome.ALLOWED;
    } else {
      return;
    }
    tally.adder(outcome).increment();
    if (charge.refused()) {
      refusalLog.noteRefusal();
    }
    refusalLog.writeIfDue(charge.decidedAt());
    if (!listeners.isEmpty()) {
      introduce(charge.rule());
      tell(listener -> listener.onDecision(outcome, charge, request));
    }
  }

  public void storeFailed(String rule, RuntimeException cause) {
    tally(rule).storeFailures.increment();
    tell(listener -> listener.onStoreFailure(rule, cause));
  }

  public void start(List<RateLimitListener> all) {
    listeners = List.copyOf(all);
    tell(RateLimitListener::onStart);
  }

  public void stop(long now) {
    refusalLog.writeIfDue(now + Log.INTERVAL_NANOS);
    tell(RateLimitListener::onStop);
  }

  private void tell(Consumer<RateLimitListener> news) {
    for (RateLimitListener listener : listeners) {
      try {
        news.accept(listener);
      } catch (Throwable e) {
        log.recurring("the listener " + listener.getClass().getName() + " failed", e);
      }
    }
  }
}
