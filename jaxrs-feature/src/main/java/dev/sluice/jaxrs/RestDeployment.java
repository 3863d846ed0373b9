package dev.sluice.jaxrs;

import static java.util.stream.Collectors.joining;

import dev.sluice.spi.Deployment;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// An application whose settings are its properties that start with `sluice.`.
class RestDeployment implements Deployment {
  private static final String PREFIX = "sluice.";

  private final Map<String, String> settings = new TreeMap<>();

  RestDeployment(Map<String, ?> properties) {
    properties.forEach((name, value) -> {
      if (isSetting(name)) {
        settings.put(name, text(value));
      }
    });
  }

  static boolean isSetting(String property) {
    return property.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private static String text(@Nullable Object value) {
    return switch (value) {
      case Object[] items -> text(Arrays.asList(items));
      case Collection<?> items -> items.stream().map(RestDeployment::text).collect(joining(", "));
      case null, default -> Objects.toString(value, "");
    };
  }

  @Override
  public String name() {
    return "jaxrs";
  }

  @Override
  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public String originOf(String setting) {
    return "application property";
  }

  @Override
  public boolean hasAnnotations() {
    return true;
  }
}
