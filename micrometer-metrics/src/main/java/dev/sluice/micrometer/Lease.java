package dev.sluice.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.util.List;
import java.util.UUID;

/**
 * Says that a rule's counters are in use, so that only their last user removes them.
 *
 * <p>The users may be web applications with a copy of this class each, which have nothing in common
 * but Micrometer. So a lease is kept in the registry, as a meter that has no measurement to
 * publish, and the lock is the global registry.
 */
final class Lease {
  private static final String NAME = "sluice.lease";

  private final MeterRegistry registry;
  private final String rule;
  private final Meter mark;

  private Lease(MeterRegistry registry, String rule) {
    this.registry = registry;
    this.rule = rule;
    this.mark =
        Meter.builder(NAME, Meter.Type.OTHER, List.of())
            .tags("rule", rule, NAME, UUID.randomUUID().toString())
            .description("Keeps a rule's counters while a filter or feature uses them")
            .register(registry);
  }

  static Lease take(MeterRegistry registry, String rule) {
    synchronized (Metrics.globalRegistry) {
      return new Lease(registry, rule);
    }
  }

  /** Removes the counters, unless there is another lease on them. */
  void end(List<Meter.Id> counters) {
    synchronized (Metrics.globalRegistry) {
      if (registry.remove(mark) == null) {
        // A meter filter denies leases, so there is no telling who else counts here.
        return;
      }
      if (!Composites.reaches(Metrics.globalRegistry, registry)) {
        removeIfUnused(registry, counters);
      }
      // Always: it may have had to keep its counters for the sake of a member.
      removeIfUnused(Metrics.globalRegistry, counters);
    }
  }

  /** What is removed from a composite is removed from its members, so they go together. */
  private void removeIfUnused(MeterRegistry top, List<Meter.Id> counters) {
    List<MeterRegistry> family = Composites.reachedFrom(top).toList();
    if (family.stream().flatMap(each -> each.getMeters().stream()).noneMatch(this::isLease)) {
      family.forEach(each -> counters.forEach(each::removeByPreFilterId));
    }
  }

  /** By its tags, because meter filters often change names. */
  private boolean isLease(Meter meter) {
    return meter.getId().getTag(NAME) != null && rule.equals(meter.getId().getTag("rule"));
  }
}
