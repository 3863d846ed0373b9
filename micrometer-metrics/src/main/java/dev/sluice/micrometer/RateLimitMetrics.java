package dev.sluice.micrometer;

import static java.util.Objects.requireNonNull;

import dev.sluice.Decision;
import dev.sluice.RateLimitListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts {@code sluice.decisions} by {@code rule} and {@code outcome}, and {@code
 * sluice.store.failures} by {@code rule}.
 *
 * <p>With this jar on the class path, every filter and feature counts in Micrometer's global
 * registry. To count in another one instead, bind an instance to it and make that the listener:
 *
 * <pre>{@code
 * RateLimitMetrics metrics = new RateLimitMetrics();
 * metrics.bindTo(registry);
 * RateLimitConfig.builder().listener(metrics).build();
 * }</pre>
 *
 * <p>Filters, features and applications that have a rule's name in common add to the same counters.
 * These stay in the registry after a stop, so a count goes on across a redeploy.
 */
public final class RateLimitMetrics implements MeterBinder, RateLimitListener {
  /** For each rule, its meters in each registry. Changed only under this object's lock. */
  private final Map<String, RuleMeters[]> byRule = new ConcurrentHashMap<>();

  private final List<MeterRegistry> bound = new ArrayList<>();

  /** Creates a listener that counts in the global registry until it is bound to another. */
  public RateLimitMetrics() {}

  /** Counts in this registry too, from now on. The filter may be running already. */
  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    requireNonNull(registry);
    // A composite passes each count on to its members, which must not get it twice.
    if (bound.stream().anyMatch(known -> reaches(known, registry))) {
      return;
    }
    bound.removeIf(known -> reaches(registry, known));
    bound.add(registry);
    byRule.replaceAll((rule, _) -> register(rule));
  }

  @Override
  public void onRule(String rule) {
    introduce(rule);
  }

  @Override
  public void onDecision(Outcome outcome, Decision decision) {
    for (RuleMeters meters : metersOf(decision.rule())) {
      meters.decided(outcome);
    }
  }

  @Override
  public void onStoreFailure(String rule, RuntimeException cause) {
    for (RuleMeters meters : metersOf(rule)) {
      meters.storeFailed();
    }
  }

  /** A new rule's first decision can overtake the news of it, which another thread brings. */
  private RuleMeters[] metersOf(String rule) {
    RuleMeters[] known = byRule.get(rule);
    return known != null ? known : introduce(rule);
  }

  private synchronized RuleMeters[] introduce(String rule) {
    return byRule.computeIfAbsent(rule, this::register);
  }

  private RuleMeters[] register(String rule) {
    List<MeterRegistry> registries = bound.isEmpty() ? List.of(Metrics.globalRegistry) : bound;
    return registries.stream()
        .map(registry -> new RuleMeters(registry, rule))
        .toArray(RuleMeters[]::new);
  }

  private static boolean reaches(MeterRegistry from, MeterRegistry to) {
    return from.equals(to)
        || (from instanceof CompositeMeterRegistry composite
            && composite.getRegistries().stream().anyMatch(member -> reaches(member, to)));
  }
}
