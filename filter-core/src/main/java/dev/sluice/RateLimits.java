package dev.sluice;

/**
 * The application's own way to its rules, for what configuration cannot express.
 *
 * <p>A key is given by its plain value, or as several parts, such as a name and an address. With a
 * rule keyed by {@code global} it may be left out. A rule that does not exist is an {@code
 * IllegalArgumentException}.
 */
public interface RateLimits {
  /** Charges a rule one unit. With a leaky bucket, it returns when the turn has come. */
  default Decision charge(String rule, String... key) {
    return charge(rule, 1, key);
  }

  /** Charges a rule 1 to 1,000,000 units. */
  Decision charge(String rule, long cost, String... key);

  /** Tells what a key has left, and whether one more would pass. It takes nothing. */
  Decision look(String rule, String... key);

  /**
   * Clears a key's usage and lockout. Given one part, it also lifts the lockout of every key that
   * begins with that part: a name, from all its addresses.
   *
   * @throws IllegalStateException if Redis cannot be reached
   */
  void reset(String rule, String... key);
}
