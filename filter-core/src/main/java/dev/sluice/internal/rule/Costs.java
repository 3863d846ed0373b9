package dev.sluice.internal.rule;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.Charge;
import org.jspecify.annotations.Nullable;

/// What a request costs under a rule.
///
/// @param usual the cost where the extractor gives none
/// @param highestFixed the highest cost that the configuration itself names
public record Costs(long usual, long highestFixed, @Nullable Extractor extractor) {
  private static final String FAILED = "got no number of 0 or more as a cost, so it charges 1";
  private static final String FINAL_FAILED =
      "got no number of 0 or more as a final cost, so the first one stands";

  public long of(ClientRequest request, String rule) {
    long cost = extractor == null ? -1 : read(extractor, request, rule, FAILED);
    // A number that the client sends may raise its cost, but never make a request free.
    return cost < 0 || (cost == 0 && isClients(requireNonNull(extractor).origin())) ? usual : cost;
  }

  private static boolean isClients(Extractor.Origin origin) {
    return origin == Extractor.Origin.CLIENT || origin == Extractor.Origin.ROUTE;
  }

  /// The cost that the application reported at the end, or -1.
  public static long finalOf(Extractor extractor, ClientRequest request, String rule) {
    return Math.min(read(extractor, request, rule, FINAL_FAILED), Charge.MAX_COST);
  }

  /// Rounds up. It gives -1 for no number, and at most one more than any limit.
  private static long read(Extractor extractor, ClientRequest request, String rule, String failed) {
    Double cost = extractor.readNumber(request, rule, failed);
    if (cost != null && cost >= 0) {
      return Math.min((long) Math.ceil(cost), Charge.MAX_COST + 1);
    }
    if (cost != null) {
      request.log().recurring("rule " + rule + " " + failed, "");
    }
    return -1;
  }
}
