package dev.sluice.redis;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.StoreException;
import io.lettuce.core.RedisCommandTimeoutException;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/// Why Redis gave no answer, in words that are fit for a log.
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_REASON_LENGTH = 200;

  private final boolean mayHaveRun;

  Failure(String reason, boolean mayHaveRun) {
    super(reason, null, false, false);
    this.mayHaveRun = mayHaveRun;
  }

  /// The failure that is wrapped in an exception, or else one that tells its root cause.
  static Failure of(Throwable thrown) {
    Throwable cause = thrown;
    while (!(cause instanceof Failure || cause instanceof SSLException)) {
      Throwable[] attempts = cause.getSuppressed();
      Throwable next = cause.getCause();
      if (next == null && (attempts.length == 0 || cause instanceof IOException)) {
        break;
      }
      cause = requireNonNullElse(next, attempts.length > 0 ? attempts[0] : cause);
    }
    return cause instanceof Failure failure ? failure : new Failure(reason(cause), false);
  }

  private static String reason(Throwable cause) {
    if (cause instanceof TimeoutException || cause instanceof RedisCommandTimeoutException) {
      return "no answer in time";
    }
    // Redis repeats the arguments of a command that it does not know, even those of AUTH.
    String message =
        requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
            .replaceFirst("(?s), with args.*|\\.\\s*$", "");
    if (message.startsWith("WRONGPASS")) {
      return "the user name or password is wrong; for a server that has only requirepass, drop the"
          + " user, as in redis://:password@host";
    }
    if (message.startsWith("NOAUTH")) {
      return "it needs a password, and the URL has none";
    }
    return StoreException.printable(message, MAX_REASON_LENGTH);
  }

  String reason() {
    return String.valueOf(getMessage());
  }

  /// Whether the command was on the wire, so that Redis may have run it or may yet do so.
  boolean mayHaveRun() {
    return mayHaveRun;
  }

  /// Whether Redis replied with this error code.
  boolean is(String code) {
    return reason().startsWith(code);
  }
}
