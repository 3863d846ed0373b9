package dev.sluice.cli.replay;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Gauge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Rehearsal.RuleOutline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// How much of one limit each client would have used, had nothing been refused.
///
/// Of its gauges, the wide one is the same limit with a count, or a burst, that nobody reaches. A
/// sliding window of a small count keeps each hit apart, and one of a large count does not, so a
/// narrow gauge measures the small counts.
final class Demand {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final double LONGEST_REFILL = Duration.ofDays(99 * 365).toNanos();
  private static final Map<String, Integer> PER_MILLE =
      Map.of("99%", 990, "99.9%", 999, "100%", 1000);

  private final String plan;
  private final Limit limit;
  private final boolean bucket;
  // A meter remembers the time that it last saw, so threads would slow each other with one.
  private final ThreadLocal<Supplier<Gauge>> wide;
  private final @Nullable ThreadLocal<Supplier<Gauge>> narrow;
  private final int slices;

  // The number of clients with each peak: by the gauge that suits the peak, and by the wide one.
  private final NavigableMap<Long, Long> peaks = new TreeMap<>();
  private final NavigableMap<Long, Long> widePeaks = new TreeMap<>();

  Demand(RuleOutline rule, String plan, Limit limit) {
    this.plan = plan;
    this.limit = limit;
    this.slices = rule.slices();
    boolean window = limit.algorithm() == Algorithm.SLIDING_WINDOW;
    this.bucket = !window && limit.algorithm() != null;
    double refilled = LONGEST_REFILL / limit.periodNanos() * limit.count();
    long most = bucket ? (long) Math.min(Charge.MAX_COST, refilled) : Charge.MAX_COST;
    this.wide = gauges(most, rule);
    // Slices of a second or less keep a log's times apart anyway.
    boolean blurs = window && limit.periodNanos() / slices > SECOND;
    this.narrow = blurs ? gauges(slices, rule) : null;
  }

  private ThreadLocal<Supplier<Gauge>> gauges(long size, RuleOutline rule) {
    String text = sized(size).replaceFirst(" delay.*", "");
    return ThreadLocal.withInitial(
        () -> Gauge.of(Limit.parse(text, null, slices, rule.zone()).getFirst()));
  }

  /// The limit's text with another count or, for a bucket, another burst.
  private String sized(long size) {
    String text = limit.text();
    if (!bucket) {
      return size + text.substring(text.indexOf('/'));
    }
    String delay = text.contains(" delay") ? " delay " + Math.min(size, limit.undelayed()) : "";
    return text.replaceFirst(" burst.*", "") + " burst " + size + delay;
  }

  /// What one client needs by one gauge. The wide one leads to the narrow one.
  final class Use {
    private final Gauge gauge;
    private final @Nullable Use narrower;
    private long peak;
    // What the gauge showed after the last charge that was kept.
    private long kept;

    private Use(Gauge gauge, @Nullable Use narrower) {
      this.gauge = gauge;
      this.narrower = narrower;
    }

    /// Measures a request.
    ///
    /// @param inLockoutTime whether a lockout that began with the client's last kept charge would
    ///   still hold, so that that charge must have left something
    void add(long now, long cost, boolean refunded, boolean inLockoutTime) {
      // A leaky bucket never gives a turn back.
      boolean givenBack = refunded && limit.algorithm() != Algorithm.LEAKY_BUCKET;
      long used = gauge.take(now, Math.min(cost, Charge.MAX_COST), givenBack);
      peak = Math.max(peak, inLockoutTime ? Math.max(used, kept + 1) : used);
      kept = givenBack ? kept : used;
      if (narrower != null) {
        narrower.add(now, cost, refunded, inLockoutTime);
      }
    }
  }

  Use newUse() {
    return new Use(wide.get().get(), narrow == null ? null : new Use(narrow.get().get(), null));
  }

  /// Takes in a client whose last request has been measured.
  void count(Use use) {
    if (use.peak > 0) {
      Use apt = use.narrower == null || use.narrower.peak > slices ? use : use.narrower;
      widePeaks.merge(use.peak, 1L, Long::sum);
      peaks.merge(apt.peak, 1L, Long::sum);
    }
  }

  boolean hasClients() {
    return !peaks.isEmpty();
  }

  Report.Sizing report() {
    List<Report.Smallest> smallest =
        PER_MILLE.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(share -> {
              long count = covering(peaks, share.getValue());
              count = count > slices ? covering(widePeaks, share.getValue()) : count;
              return new Report.Smallest(share.getKey(), count, sized(count));
            })
            .toList();
    return new Report.Sizing(
        plan, limit.text(), bucket ? "burst" : "count", limit.capacity(), smallest, ranges());
  }

  /// The least peak that so many in a thousand clients stay within.
  private static long covering(NavigableMap<Long, Long> clientsByPeak, int perMille) {
    long clients = sum(clientsByPeak);
    long missing = Math.ceilDiv(clients * perMille, 1000);
    for (Map.Entry<Long, Long> entry : clientsByPeak.entrySet()) {
      missing -= entry.getValue();
      if (missing <= 0) {
        return entry.getKey();
      }
    }
    return clientsByPeak.lastKey();
  }

  /// Ranges that end at 1, 2, 5, 10, 20 and so on, and at the limit. Empty ones are joined.
  private List<Report.Peaks> ranges() {
    List<Report.Peaks> ranges = new ArrayList<>();
    for (long from = 1; from <= peaks.lastKey(); ) {
      long power = Math.powExact(10L, Long.toString(from).length() - 1);
      long round = power * (from == power ? 1 : from <= 2 * power ? 2 : from <= 5 * power ? 5 : 10);
      long to = from <= limit.capacity() ? Math.min(round, limit.capacity()) : round;
      long clients = sum(peaks.subMap(from, true, to, true));
      if (clients > 0 || !ranges.isEmpty()) {
        boolean joins =
            clients == 0 && ranges.getLast().clients() == 0 && from != limit.capacity() + 1;
        ranges.add(new Report.Peaks(joins ? ranges.removeLast().from() : from, to, clients));
      }
      from = to + 1;
    }
    return ranges;
  }

  private static long sum(Map<Long, Long> clientsByPeak) {
    return clientsByPeak.values().stream().mapToLong(Long::longValue).sum();
  }
}
