package dev.sluice.monitor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The clients refused most, in a fixed number of places. A newcomer takes the place of the least
 * refused and inherits its rank (the Space-Saving method), so a heavy client cannot be crowded out.
 */
public final class MostRefused {
  private static final int PLACES = 32;

  /**
   * A client under a rule.
   *
   * @param refusals counted since it last took a place, so never too many
   */
  public record Entry(String rule, String client, long refusals) {}

  private record Who(String rule, String client) {}

  private static final class Place {
    Who who;
    long rank;
    long refusals;

    Place(Who who) {
      this.who = who;
    }
  }

  private final Map<Who, Place> byWho = new HashMap<>();
  private final List<Place> places = new ArrayList<>();

  MostRefused() {}

  synchronized void add(String rule, String client) {
    Who who = new Who(rule, client);
    Place place = byWho.get(who);
    if (place == null) {
      place = vacate(who);
      byWho.put(who, place);
    }
    place.rank++;
    place.refusals++;
  }

  private Place vacate(Who who) {
    if (places.size() < PLACES) {
      places.add(new Place(who));
      return places.get(places.size() - 1);
    }
    Place least = places.get(0);
    for (Place place : places) {
      least = place.rank < least.rank ? place : least;
    }
    byWho.remove(least.who);
    least.who = who;
    least.refusals = 0;
    return least;
  }

  /** The most refused first. */
  public synchronized List<Entry> entries() {
    return places.stream()
        .map(place -> new Entry(place.who.rule, place.who.client, place.refusals))
        .sorted(Comparator.comparingLong(Entry::refusals).reversed())
        .toList();
  }
}
