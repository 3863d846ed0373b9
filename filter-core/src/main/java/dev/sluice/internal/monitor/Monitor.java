package dev.sluice.internal.monitor;

import dev.sluice.RateLimitListener;
import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.spi.Charge;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Everything that watches one filter or feature. Nothing here can change a decision. */
public final class Monitor {
  private final Log log;
  private final List<RateLimitListener> listeners;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private final MostRefused mostRefused = new MostRefused();
  private final RefusalLog refusalLog;

  public Monitor(Log log, List<RateLimitListener> listeners) {
    this.log = log;
    this.listeners = List.copyOf(listeners);
    this.refusalLog = new RefusalLog(log, tallies, mostRefused);
  }

  public Log log() {
    return log;
  }

  public MostRefused mostRefused() {
    return mostRefused;
  }

  /** A rule's counts. The first call for a name introduces the rule to the listeners. */
  public Tally tally(String rule) {
    Tally known = tallies.get(rule);
    if (known != null) {
      return known;
    }
    if (tallies.putIfAbsent(rule, new Tally()) == null) {
      tell(listener -> listener.onRule(rule));
    }
    return tally(rule);
  }

  public void decided(Tally tally, Outcome outcome, Charge decision) {
    tally.adder(outcome).increment();
    if (outcome == Outcome.REFUSED || outcome == Outcome.WOULD_REFUSE) {
      mostRefused.add(decision);
      refusalLog.noteRefusal();
    }
    refusalLog.writeIfDue(decision.decidedAt());
    if (!listeners.isEmpty()) {
      tell(listener -> listener.onDecision(outcome, decision));
    }
  }

  public void storeFailed(String rule, RuntimeException cause) {
    tally(rule).storeFailures.increment();
    tell(listener -> listener.onStoreFailure(rule, cause));
  }

  public void start() {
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
