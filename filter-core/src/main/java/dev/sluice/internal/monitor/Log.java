package dev.sluice.internal.monitor;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Sluice's log. A fault that can recur with every request is reported once a minute. */
public final class Log {
  static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Logger logger;
  private final String prefix;
  private final LongSupplier clock;
  private final Map<String, AtomicLong> quietUntil = new ConcurrentHashMap<>();

  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

  public Log(Logger logger, String name, LongSupplier clock) {
    this.logger = logger;
    this.prefix = "Sluice " + name + ": ";
    this.clock = clock;
  }

  /** Whether {@link #info} is heard at all. */
  boolean takesInfo() {
    return logger.isLoggable(Level.INFO);
  }

  public void info(String message) {
    logger.log(Level.INFO, prefix + message);
  }

  public void warn(String message) {
    logger.log(Level.WARNING, prefix + message);
  }

  public void warnOnce(String topic, String message) {
    if (warnedOf.add(topic)) {
      warn(message);
    }
  }

  public boolean hasWarnedOf(String topic) {
    return warnedOf.contains(topic);
  }

  /**
   * Reports a fault in the application's code. The message holds no client's text. Nor does the
   * line: an exception's own message may quote a secret, so only its class and origin are given.
   */
  public void recurring(String message, Throwable cause) {
    recurring(message, () -> origin(cause));
  }

  /** The same, with a detail that is fit for a log, or empty. */
  public void recurring(String message, String detail) {
    recurring(message, () -> detail);
  }

  private void recurring(String message, Supplier<String> detail) {
    AtomicLong until = quietUntil.computeIfAbsent(message, m -> new AtomicLong());
    long due = until.get();
    long now = clock.getAsLong();
    if (now >= due && until.compareAndSet(due, now + INTERVAL_NANOS)) {
      String more = detail.get();
      warn(more.isEmpty() ? message : message + " (" + more + ")");
    }
  }

  private static String origin(Throwable cause) {
    return cause.getClass().getName()
        + Arrays.stream(cause.getStackTrace())
            .filter(frame -> !"java.base".equals(frame.getModuleName()))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
  }
}
