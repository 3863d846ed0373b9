package dev.sluice.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.stream.Stream;

/** Looks into registries that are made of others, as the global one is. */
final class Composites {
  private Composites() {}

  /** A registry, and then every one that it passes its meters on to. */
  static Stream<MeterRegistry> reachedFrom(MeterRegistry registry) {
    Stream<MeterRegistry> members =
        registry instanceof CompositeMeterRegistry composite
            ? composite.getRegistries().stream().flatMap(Composites::reachedFrom)
            : Stream.empty();
    return Stream.concat(Stream.of(registry), members);
  }

  static boolean reaches(MeterRegistry from, MeterRegistry to) {
    return reachedFrom(from).anyMatch(to::equals);
  }
}
