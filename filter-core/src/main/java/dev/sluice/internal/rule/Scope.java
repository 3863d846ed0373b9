package dev.sluice.internal.rule;

import dev.sluice.internal.net.AddressSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The requests that a rule applies to. */
public final class Scope {
  private final List<PathPattern> paths;
  private final PathIndex<PathPattern> excluded = new PathIndex<>();
  private final Set<String> methods;
  private final AddressSet exempt;

  /** With no paths, only annotations and code reach the rule. No methods means all. */
  public Scope(
      List<PathPattern> paths, List<PathPattern> exclude, Set<String> methods, AddressSet exempt) {
    this.paths = List.copyOf(paths);
    this.methods = new HashSet<>(methods);
    this.exempt = exempt;
    exclude.forEach(pattern -> excluded.put(pattern, pattern));
    if (methods.contains("GET")) {
      this.methods.add("HEAD");
    }
  }

  public List<PathPattern> paths() {
    return paths;
  }

  /** Whether a request that reached the rule, by its path or an annotation, is subject to it. */
  public boolean covers(Subject request) {
    return (methods.isEmpty() || methods.contains(request.method().toUpperCase(Locale.ROOT)))
        && excluded.find(request).isEmpty()
        && !exempts(request);
  }

  public boolean exempts(Subject request) {
    return !exempt.isEmpty() && request.isSurelyIn(exempt);
  }

  boolean excludes(String path) {
    return !excluded.find(path).isEmpty();
  }
}
