package dev.sluice.spi;

import dev.sluice.Refusal;
import java.time.Duration;

/// What an adapter must do with a request. A refusal's headers have been written already.
public sealed interface Verdict {
  /// Pass the request on.
  record Proceed() implements Verdict {}

  /// Send this in place of the application's answer.
  record Refuse(Refusal refusal) implements Verdict {}

  /// Hold the request until its turn at a leaky bucket.
  non-sealed interface Wait extends Verdict {
    /// The time until the turn.
    Duration delay();

    /// Blocks until the turn. Returns false if the request has lost its waiting place, or the
    /// application is stopping.
    boolean await();

    /// What to send if [#await] returned false.
    Refusal refusal();
  }
}
