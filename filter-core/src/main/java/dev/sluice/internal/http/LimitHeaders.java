package dev.sluice.internal.http;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.algorithm.Durations;

/** Writes the headers that describe a limit. */
final class LimitHeaders {
  static final String NAMES =
      "Retry-After, X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset, RateLimit, RateLimit-Policy";

  private final Memo<String> remainders = new Memo<>(Long::toString);
  private final Memo<String> resets = new Memo<>(Long::toString);

  void writeXRateLimit(RuleCharge charge, Reply reply) {
    long from = charge.gate.responses().resetAsEpoch() ? charge.it.decidedAt() : 0;
    reply.setHeader("X-RateLimit-Limit", requireNonNull(charge.it.decidingLimit()).capacityText());
    reply.setHeader("X-RateLimit-Remaining", remainders.of(charge.it.remaining()));
    reply.setHeader(
        "X-RateLimit-Reset", resets.of(Durations.ceilSeconds(from + charge.it.resetNanos())));
  }

  /** Draft 10 of the IETF's RateLimit fields. A rule's name needs no escaping in them. */
  static void writeIetf(RuleCharge charge, Reply reply) {
    long window =
        Durations.ceilSeconds(
            requireNonNull(charge.it.decidingLimit()).spanNanos(charge.it.decidedAt()));
    long next =
        charge.it.fits()
            ? charge.it.nextNanos()
            : Math.min(charge.it.nextNanos(), charge.it.waitNanos());
    String name = '"' + charge.it.rule() + '"';
    reply.setHeader("RateLimit-Policy", name + ";q=" + charge.it.limit() + ";w=" + window);
    reply.setHeader(
        "RateLimit", name + ";r=" + charge.it.remaining() + ";t=" + Durations.ceilSeconds(next));
  }
}
