package dev.sluice.http;

import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a client that left from a server that failed, since only the second earns a refund. */
public final class Disconnects {
  // What Tomcat and Jetty throw, by name, since neither is on the class path to compile against.
  private static final Set<String> NAMES =
      Set.of("ClientAbortException", "EofException", "HttpEofException");
  private static final int MAX_CAUSES = 16;

  private Disconnects() {}

  /** Once a response is committed, any failure of input or output is taken for the client's. */
  public static boolean isClientGone(@Nullable Throwable failure, boolean committed) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(
            cause ->
                (committed && cause instanceof IOException)
                    || NAMES.contains(cause.getClass().getSimpleName()));
  }
}
