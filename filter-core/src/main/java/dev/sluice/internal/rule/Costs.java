package dev.sluice.internal.rule;

import dev.sluice.spi.Charge;
import org.jspecify.annotations.Nullable;

/// What a request costs under a rule.
///
/// @param usual the cost where the extractor gives none
/// @param highestFixed the highest cost that the configuration itself names
public record Costs(long usual, long highestFixed, @Nullable Extractor extractor) {
  private static final String FAILED = "got no number above 0 as a cost, so it charges 1";

  public long of(ClientRequest request, String rule) {
    String text = extractor == null ? null : extractor.read(request, rule, FAILED);
    if (text == null) {
      return usual;
    }
    double cost = Math.ceil(numberIn(text));
    if (cost >= 1) {
      return cost > Charge.MAX_COST ? Charge.MAX_COST + 1 : (long) cost;
    }
    request.log().recurring("rule " + rule + " " + FAILED, null);
    return usual;
  }

  private static double numberIn(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }
}
