package dev.sluice.jaxrs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Algorithm;
import dev.sluice.ConfigurationException;
import dev.sluice.internal.config.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads annotations as rules. */
final class Annotations {
  private static final int MAX_LABEL = 50;

  private Annotations() {}

  /**
   * The nearest annotations of a method of a resource class.
   *
   * @throws ConfigurationException if they contradict themselves
   */
  static Marks of(Class<?> resource, Method method) {
    Hierarchy hierarchy = new Hierarchy(resource);
    List<Method> versions = hierarchy.versionsOf(method);
    return Stream.concat(
            versions.stream().map(Annotations::on),
            hierarchy.typesFor(versions).stream().map(Annotations::on))
        .filter(marks -> !marks.isEmpty())
        .findFirst()
        .orElse(Marks.NONE);
  }

  private static Marks on(Class<?> type) {
    return on(type, type.getName(), type.getSimpleName());
  }

  private static Marks on(Method method) {
    Class<?> type = method.getDeclaringClass();
    String parameters =
        Arrays.stream(method.getParameterTypes())
            .map(Class::getTypeName)
            .collect(Collectors.joining(", ", "(", ")"));
    return on(
        method,
        type.getName() + "." + method.getName() + parameters,
        type.getSimpleName() + "." + method.getName());
  }

  private static Marks on(AnnotatedElement element, String place, String label) {
    RateLimit[] limits = element.getDeclaredAnnotationsByType(RateLimit.class);
    String source = "@RateLimit on " + place;
    if (element.getDeclaredAnnotation(NoRateLimit.class) != null) {
      if (limits.length > 0) {
        throw fault(source, "@NoRateLimit is there too; keep one of them");
      }
      return Marks.LIFTED;
    }
    return new Marks(
        Marks.eachOnce(
            IntStream.range(0, limits.length)
                .mapToObj(i -> declaration(limits[i], name(place, label, i), source))),
        false);
  }

  /** Readable by its label, distinct by its hash, and with a dot, which no configured name has. */
  private static String name(String place, String label, int repeat) {
    String safe = label.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_.]", "_");
    String hash = UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).toString().substring(0, 8);
    return safe.substring(0, Math.min(safe.length(), MAX_LABEL))
        + "."
        + hash
        + (repeat == 0 ? "" : "." + (repeat + 1));
  }

  private static Declaration declaration(RateLimit limit, String name, String source) {
    Map<String, String> settings = new TreeMap<>();
    if (!limit.value().isBlank()) {
      settings.put("limit", limit.value());
    }
    if (!limit.key().isBlank()) {
      settings.put("key", limit.key());
    }
    if (limit.cost() != 1) {
      settings.put("cost", Long.toString(limit.cost()));
    }
    for (Algorithm algorithm : limit.algorithm()) {
      if (settings.put("algorithm", algorithm.name()) != null) {
        throw fault(source, "a limit has one algorithm; repeat the annotation for another");
      }
    }
    if (limit.rule().isBlank()) {
      if (!settings.containsKey("limit")) {
        throw fault(
            source, "there is no limit; write one, as in @RateLimit(\"5/min\"), or name a rule");
      }
      return new Declaration(name, source, settings);
    }
    String rule = limit.rule().strip().toLowerCase(Locale.ROOT);
    if (!settings.isEmpty()) {
      throw fault(
          source,
          "a named rule has its own settings; move "
              + String.join(" and ", settings.keySet())
              + " to rule."
              + rule
              + " in the configuration");
    }
    return new Declaration(rule, source, Map.of());
  }

  private static ConfigurationException fault(String source, String advice) {
    return new ConfigurationException(List.of(source + ": " + advice));
  }
}
