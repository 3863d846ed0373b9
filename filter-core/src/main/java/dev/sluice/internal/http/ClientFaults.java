package dev.sluice.internal.http;

import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client that left, or sent what cannot be read, from a server that failed. Only the last
 * is a 500 that earns a refund.
 */
public final class ClientFaults {
  // What Tomcat and Jetty throw, by name, since neither is on the class path to compile against.
  private static final Pattern NAMES =
      Pattern.compile(
          "org\\.(apache\\.(catalina|coyote|tomcat)|eclipse\\.jetty)\\..*"
              + "((ClientAbort|Eof|BadRequest|BadMessage|InvalidParameter)Exception|HttpException\\$.*)");
  private static final int MAX_CAUSES = 16;

  private ClientFaults() {}

  /** Once a response is committed, any failure of input or output is taken for the client's. */
  public static boolean isOne(@Nullable Throwable failure, boolean committed) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(cause ->
            (committed && cause instanceof IOException)
                || NAMES.matcher(cause.getClass().getName()).matches());
  }
}
