package dev.sluice;

import org.jspecify.annotations.Nullable;

/**
 * Hears what a filter or feature decides, on the request's own thread. Whatever it throws is logged
 * and harms no request. Give it to {@link RateLimitConfig.Builder#listener}, or list it as a {@link
 * java.util.ServiceLoader} provider.
 */
public interface RateLimitListener {
  /** What one rule did with one request. A rule that had room while another refused has none. */
  enum Outcome {
    /** Passed at once. */
    ALLOWED,
    /** Passed after waiting its turn. */
    DELAYED,
    /** Refused. */
    REFUSED,
    /** Passed only because the rule is a dry run. */
    WOULD_REFUSE
  }

  /** A filter or feature is starting. Each such call is followed by one of {@link #onStop}. */
  default void onStart() {}

  /** A rule decided. */
  default void onDecision(Outcome outcome, Decision decision) {}

  /**
   * The same with the request, which is null for a charge made outside one. Read it only during
   * this call. Unless it is overridden, this calls the method above.
   */
  default void onDecision(Outcome outcome, Decision decision, @Nullable Request request) {
    onDecision(outcome, decision);
  }

  /** Redis did not answer for a rule, so {@code on-store-failure} applied. */
  default void onStoreFailure(String rule, RuntimeException cause) {}

  /** A rule of this name came into force for the first time, at start-up or later. */
  default void onRule(String rule) {}

  /** The filter or feature stopped. */
  default void onStop() {}
}
