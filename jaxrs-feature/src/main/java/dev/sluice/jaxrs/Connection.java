package dev.sluice.jaxrs;

import dev.sluice.internal.http.Reply;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A request as the server below the runtime has it. */
interface Connection {
  /** A server that Sluice cannot see. */
  Connection HIDDEN = () -> null;

  @Nullable String peer();

  default String contextPath() {
    return "";
  }

  /** The server's own response, whose headers outlast an unmapped exception and an early flush. */
  default @Nullable Reply reply() {
    return null;
  }

  /** The status, if it has gone to the client and the runtime can no longer change it. */
  default OptionalInt sentStatus() {
    return OptionalInt.empty();
  }
}
