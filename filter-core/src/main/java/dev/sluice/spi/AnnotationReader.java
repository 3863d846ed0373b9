package dev.sluice.spi;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.annotation.Annotations;
import dev.sluice.internal.annotation.Hierarchy;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/// Turns an adapter's `@RateLimit` and `@NoRateLimit` into rules, and declares them to its engine.
///
/// Each element of the limit annotation that is not at its default is the rule's setting of that
/// name: `finalCost` is `final-cost`, and `value` is `limit`. `rule` names a configured rule
/// instead. An array element is empty by default, and holds at most one value.
public final class AnnotationReader {
  /// A method that handles requests, and the class of the object that it is called on.
  public record Handler(Class<?> type, Method method) {
    /// The method as the class, its superclasses and its interfaces declare it, the nearest first.
    public List<Method> declarations() {
      return new Hierarchy(type).versionsOf(method);
    }
  }

  /// What annotations say about a handler.
  ///
  /// @param declared the rules to give to [Admission#check], each once
  /// @param lifted whether the adapter must check no rule at all
  public record Rules(List<DeclaredRule> declared, boolean lifted) {
    /// No annotation.
    public static final Rules NONE = new Rules(List.of(), false);

    /// Keeps the first rule of each name.
    public Rules {
      Set<String> names = new HashSet<>();
      declared = declared.stream().filter(rule -> names.add(rule.name())).toList();
    }

    /// Whether there was no annotation.
    public boolean isEmpty() {
      return declared.isEmpty() && !lifted;
    }
  }

  private final Engine engine;
  private final Annotations annotations;
  private final Map<Handler, Rules> known = new ConcurrentHashMap<>();

  /// Creates a reader for two public annotation types.
  public AnnotationReader(
      Engine engine, Class<? extends Annotation> limit, Class<? extends Annotation> noLimit) {
    this.engine = engine;
    this.annotations = new Annotations(limit, noLimit);
  }

  /// The rules of the nearest annotations: the method's, or else its class's. Superclasses are
  /// searched, then interfaces, so a proxy hides nothing. A handler is read only once.
  ///
  /// @throws ConfigurationException if they are wrong
  public Rules read(Handler handler) {
    Rules rules = known.get(handler);
    if (rules == null) {
      rules = annotations.nearest(handler.type, handler.method);
      rules.declared.forEach(engine::declare);
      known.put(handler, rules);
    }
    return rules;
  }

  /// Reads handlers at start-up.
  ///
  /// @throws ConfigurationException listing every fault
  public void readAll(Collection<Handler> handlers) {
    Set<String> faults = new TreeSet<>();
    for (Handler handler : handlers) {
      try {
        read(handler);
      } catch (ConfigurationException e) {
        // The message is a heading, and then a fault on each line.
        String.valueOf(e.getMessage()).lines().skip(1).map(String::strip).forEach(faults::add);
      }
    }
    if (!faults.isEmpty()) {
      throw new ConfigurationException(List.copyOf(faults));
    }
  }
}
