package dev.sluice.jaxrs;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.runtime.Engine;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An application's annotations, each read once and declared to its engine. */
final class Catalog {
  private record Place(Class<?> resource, Method method) {}

  private final Map<Place, Marks> marks = new ConcurrentHashMap<>();
  private final Map<Class<?>, List<Method>> locators = new ConcurrentHashMap<>();
  private volatile @Nullable Engine engine;

  /**
   * Declares what has been read so far, and all that the signatures of some resources lead to.
   *
   * @return false if a locator's signature hides where it leads
   * @throws ConfigurationException listing every fault
   */
  boolean open(Engine started, Collection<Class<?>> roots) {
    Set<Place> places = new LinkedHashSet<>(marks.keySet());
    Set<Class<?>> seen = new HashSet<>();
    Deque<Class<?>> waiting = new ArrayDeque<>(roots);
    for (Class<?> type = waiting.poll(); type != null; type = waiting.poll()) {
      if (seen.add(type)) {
        for (Method method : new Hierarchy(type).resourceMethods()) {
          places.add(new Place(type, method));
        }
        for (Method locator : locatorsOf(type)) {
          places.add(new Place(type, locator));
          waiting.add(Hierarchy.located(locator));
        }
      }
    }
    Set<String> faults = new TreeSet<>();
    for (Place place : places) {
      try {
        marksOf(place.resource, place.method).rules().forEach(started::declare);
      } catch (ConfigurationException e) {
        // The message is a heading, and then a fault on each line.
        String.valueOf(e.getMessage()).lines().skip(1).map(String::strip).forEach(faults::add);
      }
    }
    if (!faults.isEmpty()) {
      throw new ConfigurationException(List.copyOf(faults));
    }
    engine = started;
    return !seen.contains(Object.class);
  }

  /**
   * The annotations in force on a method.
   *
   * @throws ConfigurationException if they are wrong
   */
  Marks marksOf(Class<?> resource, Method method) {
    Place place = new Place(resource, method);
    Marks known = marks.get(place);
    if (known == null) {
      known = Annotations.of(resource, method);
      Engine running = engine;
      if (running != null) {
        known.rules().forEach(running::declare);
      }
      marks.put(place, known);
    }
    return known;
  }

  List<Method> locatorsOf(Class<?> resource) {
    return locators.computeIfAbsent(resource, type -> new Hierarchy(type).locators());
  }
}
