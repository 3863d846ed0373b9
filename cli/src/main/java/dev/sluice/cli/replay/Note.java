package dev.sluice.cli.replay;

import dev.sluice.spi.Charge;
import org.jspecify.annotations.Nullable;

/// What a client asked of one rule.
///
/// @param refusal null if the rule had room
record Note(
    long clientHash,
    Plan plan,
    long second,
    long cost,
    boolean refunded,
    @Nullable Refusal refusal) {
  record Refusal(Charge charge, LoggedExchange exchange) {}
}
