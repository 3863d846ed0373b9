package dev.sluice.rule;

import dev.sluice.algorithm.Claim;
import dev.sluice.monitor.Log;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a request costs under a rule. */
public final class Costs {
  /** More than any limit. */
  private static final long TOO_DEAR = Integer.MAX_VALUE;

  private static final Pattern NUMBER = Pattern.compile("\\+?0*+([1-9]\\d*+)(\\.0++)?");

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
    this.failure = "rule " + rule + " got no whole number of at least 1 as a cost, so it charges 1";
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
    Matcher number = NUMBER.matcher(text);
    if (!number.matches()) {
      log.recurring(failure, null);
      return usual;
    }
    long cost = number.group(1).length() > 7 ? TOO_DEAR : Long.parseLong(number.group(1));
    return cost > Claim.MAX_COST ? TOO_DEAR : cost;
  }
}
