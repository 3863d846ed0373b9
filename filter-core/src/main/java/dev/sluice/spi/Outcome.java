package dev.sluice.spi;

import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// How a request ended.
///
/// @param status the status that was sent, or 0 if the client left
public record Outcome(int status) {
  /// The client left, or sent what the server could not read. It keeps its charges, whatever
  /// another adapter reports.
  public static final Outcome CLIENT_LEFT = new Outcome(0);

  // By name, since no server is on the class path to compile against.
  private static final Pattern CLIENT_FAULTS =
      Pattern.compile(
          "(org\\.apache\\.(catalina|coyote|tomcat)|org\\.eclipse\\.jetty|io\\.undertow)\\..*"
              + "((ClientAbort|Eof|BadRequest|BadMessage|InvalidParameter|RequestTooBig)Exception"
              + "|HttpException\\$.*)");
  private static final int MAX_CAUSES = 16;

  /// Whether an exception means that the client left or sent what cannot be read, and not that the
  /// server failed. Once a response is committed, any failure of input or output is the client's.
  public static boolean isClientFault(@Nullable Throwable failure, boolean committed) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(cause ->
            (cause instanceof IOException && (committed || isUndertows(cause)))
                || CLIENT_FAULTS.matcher(cause.getClass().getName()).matches());
  }

  /// Undertow reports a broken connection as a plain `IOException`, its own or the JDK's.
  private static boolean isUndertows(Throwable failure) {
    return Stream.of(failure.getStackTrace())
        .dropWhile(frame -> "java.base".equals(frame.getModuleName()))
        .limit(1)
        .anyMatch(frame -> frame.getClassName().matches("(io\\.undertow|org\\.xnio)\\..*"));
  }
}
