package dev.sluice.internal.rule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configured rules, by name and by path. */
public final class RuleSet {
  private final Map<String, Rule> byName = new LinkedHashMap<>();
  private final PathIndex<Rule> byPath = new PathIndex<>();

  public RuleSet(List<Rule> rules) {
    for (Rule rule : rules) {
      byName.put(rule.name(), rule);
      new LinkedHashSet<>(rule.scope().paths()).forEach(pattern -> byPath.put(pattern, rule));
    }
  }

  public Collection<Rule> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  public @Nullable Rule named(String name) {
    return byName.get(name);
  }

  /** The rules with a pattern that matches, each once. The list may be shared: do not change it. */
  public List<Rule> reachedBy(Subject request) {
    List<Rule> found = byPath.find(request);
    if (found.size() < 2 || (found.size() == 2 && found.get(0) != found.get(1))) {
      return found;
    }
    return new ArrayList<>(new LinkedHashSet<>(found));
  }

  /** Whether a client can escape a rule by inventing keys, with no address rule to stop it. */
  public boolean isUnguarded(Rule rule) {
    return rule.keys().has(Source.Origin.CLIENT)
        && rule.scope().paths().stream()
            .map(PathPattern::example)
            .anyMatch(path -> !isGuarded(path));
  }

  private boolean isGuarded(String path) {
    return byPath.find(path).stream()
        .anyMatch(rule ->
            rule.keys().isOnly(Source.ADDRESS) && !rule.dryRun() && !rule.scope().excludes(path));
  }
}
