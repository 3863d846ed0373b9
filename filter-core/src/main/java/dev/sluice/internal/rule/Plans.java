package dev.sluice.internal.rule;

import dev.sluice.spi.Policy;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A rule's limits: the plain one, and one for each plan.
///
/// @param byName names are in lower case, and an empty policy is an unlimited plan
/// @param extractor reads the plan's name
public record Plans(
    Policy plain, Map<String, Optional<Policy>> byName, @Nullable Extractor extractor) {
  private static final String FAILED = "could not read the plan, so its plain limit applies";

  /// The policy of a request's plan, or null if that is unlimited.
  public @Nullable Policy of(ClientRequest request) {
    String plan = extractor == null ? null : extractor.read(request, plain.rule(), FAILED);
    Optional<Policy> policy = plan == null ? null : byName.get(plan.toLowerCase(Locale.ROOT));
    return policy == null ? plain : policy.orElse(null);
  }

  /// The plans that have a limit, by name, with the plain limit first under an empty name.
  public Map<String, Policy> limited() {
    Map<String, Policy> all = new TreeMap<>(Map.of("", plain));
    byName.forEach((name, policy) -> policy.ifPresent(p -> all.put(name, p)));
    return all;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("; ").add(describe(plain));
    new TreeMap<>(byName)
        .forEach((name, policy) ->
            text.add("plan " + name + " " + policy.map(Plans::describe).orElse("unlimited")));
    return text.toString();
  }

  private static String describe(Policy policy) {
    return policy.limits().stream().map(String::valueOf).collect(Collectors.joining(", "));
  }
}
