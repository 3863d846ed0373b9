package dev.sluice.redis;

import dev.sluice.spi.StoreException;
import dev.sluice.spi.StoreSettings;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.SocketTimeoutException;
import java.util.HashSet;
import java.util.Set;
import javax.net.ssl.SSLException;

/** Tells the log of an outage: one line when the first part fails, one when the last is back. */
final class Health {
  static final String TIMED_OUT = "no answer within store.timeout";

  private static final int MAX_REASON_LENGTH = 200;

  private final Logger log = System.getLogger("dev.sluice.redis");
  private final Set<Object> failing = new HashSet<>();
  private final String store;
  private boolean closed;

  Health(StoreSettings settings) {
    this.store = settings.toString();
  }

  synchronized void down(Object part, String reason) {
    if (failing.add(part) && failing.size() == 1 && !closed) {
      log.log(Level.WARNING, reason + ". Until " + store + " is back, on-store-failure applies");
    }
  }

  synchronized void up(Object part) {
    if (failing.remove(part) && failing.isEmpty() && !closed) {
      log.log(Level.INFO, "Redis is back: counting in " + store + " again");
    }
  }

  synchronized boolean good() {
    return failing.isEmpty();
  }

  synchronized void close() {
    closed = true;
  }

  /** Says what went wrong in words that are fit for a log. */
  static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof SSLException)) {
      cause = cause.getCause();
    }
    if (cause.getSuppressed().length > 0 && !(cause instanceof IOException)) {
      cause = cause.getSuppressed()[0]; // Where Jedis puts the reason that it could not connect.
    }
    if (cause instanceof SocketTimeoutException) {
      return "no answer in time";
    }
    // Redis repeats the arguments of a command that it does not know, even those of AUTH.
    String message = String.valueOf(cause.getMessage()).replaceFirst("(?s), with args.*", "");
    if (message.startsWith("WRONGPASS")) {
      return "the user name or password is wrong";
    }
    if (message.startsWith("NOAUTH")) {
      return "it needs a password, and the URL has none";
    }
    String kind = cause instanceof IOException ? cause.getClass().getSimpleName() + ": " : "";
    return kind + StoreException.printable(message, MAX_REASON_LENGTH);
  }
}
