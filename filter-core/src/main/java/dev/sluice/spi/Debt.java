package dev.sluice.spi;

import java.time.Duration;
import java.util.List;

/// What a node could not tell a [RemoteStore] at the time.
public sealed interface Debt {
  /// How long a store remembers that it has applied a debt, and so how long one may be sent again.
  Duration RECEIPT_LIFE = Duration.ofMinutes(10);

  /// Unique among all nodes, and made of letters, digits and hyphens.
  String id();

  /// One limit's share of a debt.
  ///
  /// @param atLeast what the count is first raised to, where the store has lost it
  /// @param added what is then added, even past the limit
  /// @param overdrawn whether the client ran past the limit, and must pay that off. Where only the
  ///   nodes together did, the excess is not carried into the next period
  record Units(long atLeast, long added, boolean overdrawn) {}

  /// What a node let through, and the lockout that it began.
  ///
  /// @param units one for each of the policy's limits
  /// @param lockedNanos the key is to be locked out for at least so long
  record Used(String id, Policy policy, Key key, List<Units> units, long lockedNanos)
      implements Debt {}

  /// A call of [Store#settle].
  record Settlement(String id, Charge charge, long cost, boolean awaited) implements Debt {}
}
