package dev.sluice;

import java.time.Duration;
import java.util.List;

/// The application's own way to its rules, for what configuration cannot express.
///
/// A key is given by its plain value, or as several parts, such as a name and an address. With a
/// rule keyed by `global` it may be left out. A rule that does not exist is an
/// `IllegalArgumentException`.
public interface RateLimits {
  /// Charges a rule one unit. With a leaky bucket, it returns when the turn has come.
  default Decision charge(String rule, String... key) {
    return charge(rule, 1, key);
  }

  /// Charges a rule 0 to 10^12 units.
  Decision charge(String rule, long cost, String... key);

  /// Tells what a key has left, and whether one more would pass. It takes nothing.
  Decision look(String rule, String... key);

  /// Tells what a key has used of each of its limits. An unlimited key has none.
  List<Usage> usage(String rule, String... key);

  /// Locks a key out for so long, as if it had reached its limit. [#reset] lifts that.
  ///
  /// @throws IllegalArgumentException unless the rule has a `lockout`
  /// @throws IllegalStateException if Redis cannot be reached
  void ban(String rule, Duration duration, String... key);

  /// Clears a key's usage and lockout, and tells whether it had any. Under a rule with a `lockout`,
  /// one part also clears every key that begins with that part: a name, from all its addresses.
  ///
  /// @throws IllegalStateException if Redis cannot be reached
  boolean reset(String rule, String... key);

  /// The same rules, with no request, for a client on this plan.
  RateLimits onPlan(String plan);

  /// The same rules, with no request, for a client with these limits of its own. A call on the
  /// result throws `IllegalArgumentException` if they are wrong.
  RateLimits withLimits(String limits);
}
