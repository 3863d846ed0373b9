package dev.sluice.internal.rule;

import dev.sluice.internal.monitor.Log;
import dev.sluice.spi.Charge;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a request costs under a rule. */
public final class Costs {
  /** More than any limit. */
  private static final long TOO_DEAR = Integer.MAX_VALUE;

  private final long usual;
  private final PathIndex<Long> byPath = new PathIndex<>();
  private final long highestFixed;
  private final @Nullable Source source;
  private final String failure;

  /** A source, if there is one, gives the cost in place of the fixed ones. */
  public Costs(String rule, long usual, Map<PathPattern, Long> byPath, @Nullable Source source) {
    this.usual = usual;
    this.highestFixed = byPath.values().stream().reduce(usual, Math::max);
    this.source = source;
    this.failure = "rule " + rule + " got no number above 0 as a cost, so it charges 1";
    byPath.forEach(this.byPath::put);
  }

  public long highestFixed() {
    return highestFixed;
  }

  boolean needsApplication() {
    return source != null;
  }

  long of(Subject request, Log log) {
    if (source == null) {
      List<Long> found = byPath.find(request);
      return found.isEmpty() ? usual : found.get(0);
    }
    String text = source.read(request, log, failure);
    if (text == null) {
      return usual;
    }
    double cost = Math.ceil(numberIn(text));
    if (cost >= 1) {
      return cost > Charge.MAX_COST ? TOO_DEAR : (long) cost;
    }
    log.recurring(failure, null);
    return usual;
  }

  private static double numberIn(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
