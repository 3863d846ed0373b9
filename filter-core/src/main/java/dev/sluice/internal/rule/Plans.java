package dev.sluice.internal.rule;

import dev.sluice.internal.monitor.Log;
import dev.sluice.spi.Policy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule's limits: the plain one, and one for each plan. */
public final class Plans {
  private final Policy plain;
  private final Map<String, Optional<Policy>> byName;
  private final @Nullable Source source;
  private final String failure;

  /** Plan names are in lower case, and an empty policy is an unlimited plan. */
  public Plans(Policy plain, Map<String, Optional<Policy>> byName, @Nullable Source source) {
    this.plain = plain;
    this.byName = new LinkedHashMap<>(byName);
    this.source = source;
    this.failure = "rule " + plain.rule() + " could not read the plan, so its plain limit applies";
  }

  public Policy plain() {
    return plain;
  }

  /** The plans that have a limit, by name, with the plain limit first under an empty name. */
  public Map<String, Policy> limited() {
    Map<String, Policy> all = new LinkedHashMap<>(Map.of("", plain));
    byName.forEach((name, policy) -> policy.ifPresent(p -> all.put(name, p)));
    return all;
  }

  public List<String> unlimited() {
    return byName.entrySet().stream()
        .filter(plan -> plan.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  boolean needsApplication() {
    return source != null;
  }

  /** The policy of a request's plan, or null if that is unlimited. */
  public @Nullable Policy of(Subject request, Log log) {
    String plan = source == null ? null : source.read(request, log, failure);
    Optional<Policy> policy = plan == null ? null : byName.get(plan.toLowerCase(Locale.ROOT));
    return policy == null ? plain : policy.orElse(null);
  }
}
