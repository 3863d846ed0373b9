package dev.sluice.jaxrs;

import dev.sluice.spi.Forwarded;
import dev.sluice.spi.ServerResponse;
import org.jspecify.annotations.Nullable;

/// A request as the server below the runtime has it.
interface Connection {
  /// The address at the other end.
  @Nullable String peer();

  /// What really arrived, if something has put the client's own words in [#peer].
  default @Nullable Forwarded forwarded() {
    return null;
  }

  default String contextPath() {
    return "";
  }

  /// The server's own response, whose headers outlast an unmapped exception and an early flush.
  default @Nullable ServerResponse response() {
    return this instanceof ServerResponse own ? own : null;
  }

  /// The status that has gone to the client, or 0 while the runtime can still change it.
  default int sentStatus() {
    return 0;
  }

  /// Has a suspended request finished before the server recycles it. Returns false if the request
  /// is not suspended, or the server cannot do that.
  default boolean finishOnCompletion(RestAdmission admission) {
    return false;
  }
}
