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
    long from = charge.gate.responses().resetAsEpoch() ? charge.decidedAt() : 0;
    reply.setHeader("X-RateLimit-Limit", requireNonNull(charge.meter()).capacityText());
    reply.setHeader("X-RateLimit-Remaining", remainders.of(charge.remaining()));
    reply.setHeader(
        "X-RateLimit-Reset", resets.of(Durations.ceilSeconds(from + charge.resetNanos())));
  }

  /** Draft 10 of the IETF's RateLimit fields. A rule's name needs no escaping in them. */
  static void writeIetf(RuleCharge charge, Reply reply) {
    long window =
        Durations.ceilSeconds(requireNonNull(charge.meter()).spanNanos(charge.decidedAt()));
    long next =
        charge.fits() ? charge.nextNanos() : Math.min(charge.nextNanos(), charge.waitNanos());
    String name = '"' + charge.rule() + '"';
    reply.setHeader("RateLimit-Policy", name + ";q=" + charge.limit() + ";w=" + window);
    reply.setHeader(
        "RateLimit", name + ";r=" + charge.remaining() + ";t=" + Durations.ceilSeconds(next));
  }
}
