package dev.sluice.cli.replay;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Gauge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Rehearsal.RuleOutline;
import dev.sluice.spi.Rehearsal.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// How much of one limit each client would have used, had nothing been refused.
///
/// Of its gauges, the wide one is the same limit with a count, or a burst, that nobody reaches. A
/// sliding window of a small count keeps each hit apart, and one of a large count does not, so a
/// narrow gauge measures the small counts.
final class Demand {
  static final int GAUGES = 2;

  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final double LONGEST_REFILL = Duration.ofDays(99 * 365).toNanos();
  private static final Map<String, Integer> PER_MILLE =
      Map.of("99%", 990, "99.9%", 999, "100%", 1000);

  private final String plan;
  private final Limit limit;
  private final boolean bucket;
  private final int slot;
  private final Gauge wide;
  private final @Nullable Gauge narrow;
  private final int slices;

  // The number of clients with each peak: by the gauge that suits the peak, and by the wide one.
  private final NavigableMap<Long, Long> peaks = new TreeMap<>();
  private final NavigableMap<Long, Long> widePeaks = new TreeMap<>();

  /// `slot` is where its [#GAUGES] begin among a client's peaks.
  Demand(RuleOutline rule, String plan, Limit limit, int slot, Gauges gauges) {
    this.plan = plan;
    this.limit = limit;
    this.slot = slot;
    this.slices = rule.slices();
    boolean window = limit.algorithm() == Algorithm.SLIDING_WINDOW;
    this.bucket = !window && limit.algorithm() != null;
    double refilled = LONGEST_REFILL / limit.periodNanos() * limit.count();
    long most = bucket ? (long) Math.min(Charge.MAX_COST, refilled) : Charge.MAX_COST;
    this.wide = gauges.add(measuring(most, rule));
    // Slices of a second or less keep a log's times apart anyway.
    boolean blurs = window && limit.periodNanos() / slices > SECOND;
    this.narrow = blurs ? gauges.add(measuring(slices, rule)) : null;
  }

  private Limit measuring(long size, RuleOutline rule) {
    String text = sized(size).replaceFirst(" delay.*", "");
    return Limit.parse(text, null, slices, rule.zone()).getFirst();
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

  /// Measures a request.
  ///
  /// @param inLockoutTime whether a lockout that began with the client's last kept charge would
  ///   still hold, so that that charge must have left something
  void add(ClientTable client, Step step, long now, boolean inLockoutTime) {
    measure(wide, slot, client, step, now, inLockoutTime);
    if (narrow != null) {
      measure(narrow, slot + 1, client, step, now, inLockoutTime);
    }
  }

  private void measure(
      Gauge gauge, int at, ClientTable client, Step step, long now, boolean inLockoutTime) {
    // A leaky bucket never gives a turn back.
    boolean refunded = step.refunded() && limit.algorithm() != Algorithm.LEAKY_BUCKET;
    long cost = Math.min(step.charge().cost(), Charge.MAX_COST);
    long used = gauge.take(step.clientHash(), now, cost, refunded);
    client.need(at, inLockoutTime ? Math.max(used, client.kept(at) + 1) : used);
    if (!refunded && client.hasLockout()) {
      client.keep(at, used);
    }
  }

  /// Takes in a client whose last request has been measured.
  void count(ClientTable client) {
    long byWide = client.peak(slot);
    long byNarrow = client.peak(slot + 1);
    if (byWide > 0) {
      widePeaks.merge(byWide, 1L, Long::sum);
      peaks.merge(narrow == null || byNarrow > slices ? byWide : byNarrow, 1L, Long::sum);
    }
  }

  boolean hasForgotten() {
    return wide.hasForgotten() || (narrow != null && narrow.hasForgotten());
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
