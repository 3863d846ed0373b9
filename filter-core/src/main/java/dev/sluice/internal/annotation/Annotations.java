package dev.sluice.internal.annotation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.ConfigurationException;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.DeclaredRule;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/// An adapter's two annotation types, and what they mean.
public record Annotations(Class<? extends Annotation> limit, Class<? extends Annotation> noLimit) {
  private static final int MAX_LABEL = 50;

  /// The rules of the annotations nearest to a method of a class.
  ///
  /// @throws ConfigurationException if they contradict themselves
  public Rules nearest(Class<?> type, Method method) {
    return new Hierarchy(type)
        .placesFor(method)
        .map(this::on)
        .filter(rules -> !rules.isEmpty())
        .findFirst()
        .orElse(Rules.NONE);
  }

  private Rules on(AnnotatedElement element) {
    if (element instanceof Class<?> type) {
      return on(type, type.getName(), type.getSimpleName());
    }
    Method method = (Method) element;
    Class<?> type = method.getDeclaringClass();
    String parameters =
        Arrays.stream(method.getParameterTypes())
            .map(Class::getTypeName)
            .collect(joining(", ", "(", ")"));
    String name = "." + method.getName();
    return on(method, type.getName() + name + parameters, type.getSimpleName() + name);
  }

  private Rules on(AnnotatedElement element, String place, String label) {
    Annotation[] limits = element.getDeclaredAnnotationsByType(limit);
    String origin = "@RateLimit on " + place;
    boolean lifted = element.getDeclaredAnnotation(noLimit) != null;
    if (lifted && limits.length > 0) {
      throw fault(origin, "@NoRateLimit is there too; keep one of them");
    }
    return new Rules(
        IntStream.range(0, limits.length)
            .mapToObj(i -> rule(limits[i], name(place, label, i), origin))
            .toList(),
        lifted);
  }

  /// Readable by its label, distinct by its hash, and with a dot, which no configured name has.
  private static String name(String place, String label, int repeat) {
    String safe = label.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_.]", "_");
    String hash = UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).toString().substring(0, 8);
    String suffix = repeat == 0 ? "" : "." + (repeat + 1);
    return safe.substring(0, Math.min(safe.length(), MAX_LABEL)) + "." + hash + suffix;
  }

  private static DeclaredRule rule(Annotation annotation, String name, String origin) {
    Map<String, String> settings = settingsOf(annotation, origin);
    String named = settings.remove("rule");
    if (named == null) {
      if (!settings.containsKey("limit")) {
        throw fault(
            origin, "there is no limit; write one, as in @RateLimit(\"5/min\"), or name a rule");
      }
      return new DeclaredRule(name, origin, settings);
    }
    String rule = named.strip().toLowerCase(Locale.ROOT);
    if (!settings.isEmpty()) {
      throw fault(
          origin,
          "a named rule has its own settings; move %s to rule.%s in the configuration"
              .formatted(String.join(" and ", settings.keySet()), rule));
    }
    return new DeclaredRule(rule, origin, Map.of());
  }

  private static Map<String, String> settingsOf(Annotation annotation, String origin) {
    Map<String, String> settings = new TreeMap<>();
    for (Method element : annotation.annotationType().getDeclaredMethods()) {
      String setting =
          element.getName().equals("value")
              ? "limit"
              : element.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
      Object value;
      try {
        value = element.invoke(annotation);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(origin + " cannot be read", e);
      }
      Object[] values = value instanceof Object[] array ? array : new Object[] {value};
      if (values.length > 1) {
        throw fault(origin, "a limit has one " + setting + "; repeat the annotation for another");
      }
      if (!Objects.deepEquals(value, element.getDefaultValue())
          && !values[0].toString().isBlank()) {
        settings.put(setting, values[0].toString());
      }
    }
    return settings;
  }

  private static ConfigurationException fault(String origin, String advice) {
    return new ConfigurationException(List.of(origin + ": " + advice));
  }
}
