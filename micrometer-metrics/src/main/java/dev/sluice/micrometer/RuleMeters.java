package dev.sluice.micrometer;

import static java.util.Objects.requireNonNull;

import dev.sluice.RateLimitListener.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One rule's counters in one registry. They exist from the start, so that a rate begins at 0. */
final class RuleMeters {
  private final Lease lease;
  private final List<Meter.Id> ids = new ArrayList<>();
  private final Map<Outcome, Counter> decisions = new EnumMap<>(Outcome.class);
  private final Counter storeFailures;

  RuleMeters(MeterRegistry registry, String rule) {
    // First, or one who stops just now could remove the counters that are found here.
    lease = Lease.take(registry, rule);
    Tags tags = Tags.of("rule", rule);
    for (Outcome outcome : Outcome.values()) {
      Tags both = tags.and("outcome", outcome.name().toLowerCase(Locale.ROOT));
      decisions.put(
          outcome, counter(registry, "sluice.decisions", both, "What a rule did with a request"));
    }
    storeFailures =
        counter(registry, "sluice.store.failures", tags, "Charges that Redis did not answer");
  }

  private Counter counter(MeterRegistry registry, String name, Tags tags, String description) {
    // The counter's own id is as the registry's filters left it, which no other registry knows.
    ids.add(new Meter.Id(name, tags, null, description, Meter.Type.COUNTER));
    return Counter.builder(name).tags(tags).description(description).register(registry);
  }

  void decided(Outcome outcome) {
    requireNonNull(decisions.get(outcome)).increment();
  }

  void storeFailed() {
    storeFailures.increment();
  }

  void release() {
    lease.end(ids);
  }
}
