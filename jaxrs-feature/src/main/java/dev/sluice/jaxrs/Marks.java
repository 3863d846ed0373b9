package dev.sluice.jaxrs;

import dev.sluice.internal.config.Declaration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What annotations say about a resource method or locator.
 *
 * @param rules each once
 * @param lifted whether no rule of the feature applies
 */
record Marks(List<Declaration> rules, boolean lifted) {
  static final Marks NONE = new Marks(List.of(), false);
  static final Marks LIFTED = new Marks(List.of(), true);

  boolean isEmpty() {
    return rules.isEmpty() && !lifted;
  }

  /** What is safe when either may be the one in force. */
  Marks orPerhaps(Marks other) {
    return new Marks(
        eachOnce(Stream.concat(rules.stream(), other.rules.stream())), lifted && other.lifted);
  }

  static List<Declaration> eachOnce(Stream<Declaration> rules) {
    Map<String, Declaration> byName = new LinkedHashMap<>();
    rules.forEachOrdered(rule -> byName.putIfAbsent(rule.name(), rule));
    return List.copyOf(byName.values());
  }
}
