package dev.sluice.micrometer;

import dev.sluice.RateLimitListener.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One rule's counters in one registry. They exist from the start, so that a rate begins at 0. They
 * are Micrometer's own objects, so the registry holds nothing of an application that has gone.
 */
final class RuleMeters {
  private final List<Counter> byOutcome;
  private final Counter storeFailures;

  RuleMeters(MeterRegistry registry, String rule) {
    byOutcome =
        Stream.of(Outcome.values())
            .map(outcome ->
                Counter.builder("sluice.decisions")
                    .description("What a rule did with a request")
                    .tags("rule", rule, "outcome", outcome.name().toLowerCase(Locale.ROOT))
                    .register(registry))
            .toList();
    storeFailures =
        Counter.builder("sluice.store.failures")
            .description("Charges that Redis did not answer")
            .tags("rule", rule)
            .register(registry);
  }

  @SuppressWarnings("EnumOrdinal") // The list was made from the same constants.
  void decided(Outcome outcome) {
    byOutcome.get(outcome.ordinal()).increment();
  }

  void storeFailed() {
    storeFailures.increment();
  }
}
