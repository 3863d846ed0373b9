package dev.sluice.internal.monitor;

import dev.sluice.RateLimitListener.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Logs refusals as one summary a minute at most. A later request, or the stop, writes it. */
final class RefusalLog {
  private static final int MOST_RULES = 10;
  private static final int MOST_CLIENTS = 5;

  private final Log log;
  private final Map<String, Tally> tallies;
  private final MostRefused mostRefused;
  private final Map<String, Long> logged = new HashMap<>();

  private volatile boolean news;
  private volatile long quietUntil;

  RefusalLog(Log log, Map<String, Tally> tallies, MostRefused mostRefused) {
    this.log = log;
    this.tallies = tallies;
    this.mostRefused = mostRefused;
  }

  void noteRefusal() {
    if (!news) {
      news = true;
    }
  }

  void writeIfDue(long now) {
    if (news && isDue(now)) {
      write(now);
    }
  }

  /** The time is the wall clock's, which may have stepped back. */
  private boolean isDue(long now) {
    return now >= quietUntil || now < quietUntil - 2 * Log.INTERVAL_NANOS;
  }

  private synchronized void write(long now) {
    if (!isDue(now)) {
      return;
    }
    news = false;
    quietUntil = now + Log.INTERVAL_NANOS;
    if (!log.takesInfo()) {
      return;
    }
    List<String> counts = new ArrayList<>();
    new TreeMap<>(tallies)
        .forEach((rule, tally) -> {
          addNews(counts, rule + " refused ", tally.count(Outcome.REFUSED));
          addNews(counts, rule + " would have refused ", tally.count(Outcome.WOULD_REFUSE));
        });
    if (!counts.isEmpty()) {
      String more =
          counts.size() > MOST_RULES ? " and " + (counts.size() - MOST_RULES) + " more" : "";
      log.info(
          "since the last summary, "
              + counts.stream().limit(MOST_RULES).collect(Collectors.joining(", "))
              + more
              + "; most refused since start-up: "
              + mostRefused.entries().stream()
                  .limit(MOST_CLIENTS)
                  .map(e -> e.client() + " (" + e.rule() + ", " + e.refusals() + ")")
                  .collect(Collectors.joining(", ")));
    }
  }

  private void addNews(List<String> counts, String what, long total) {
    Long before = logged.put(what, total);
    long since = total - (before == null ? 0 : before);
    if (since > 0) {
      counts.add(what + since);
    }
  }
}
