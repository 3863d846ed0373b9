package dev.sluice.cli.replay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Who a refused client is, and how often and where it was refused.
final class Refusals {
  private static final int MOST_PATHS = 16;
  private static final int SHOWN_PATHS = 3;
  private static final Comparator<Report.RefusedPath> MOST_REFUSED_FIRST =
      (one, other) ->
          one.refused() == other.refused()
              ? one.path().compareTo(other.path())
              : Long.compare(other.refused(), one.refused());

  private final String client;
  private final String address;
  private final Map<String, Long> paths = HashMap.newHashMap(2);
  private long count;

  Refusals(String client, String address) {
    this.client = client;
    this.address = address;
  }

  void add(String path) {
    count++;
    if (paths.size() >= MOST_PATHS && !paths.containsKey(path)) {
      // The rarer half make room, so that a scanner's paths cannot fill the heap.
      ranked().subList(MOST_PATHS / 2, paths.size()).forEach(rare -> paths.remove(rare.path()));
    }
    paths.merge(path, 1L, Long::sum);
  }

  long count() {
    return count;
  }

  private List<Report.RefusedPath> ranked() {
    List<Report.RefusedPath> ranked = new ArrayList<>(paths.size());
    paths.forEach((path, times) -> ranked.add(new Report.RefusedPath(path, times)));
    ranked.sort(MOST_REFUSED_FIRST);
    return ranked;
  }

  Report.RefusedClient report(long requests) {
    return new Report.RefusedClient(
        client, address, requests, count, ranked().stream().limit(SHOWN_PATHS).toList());
  }
}
