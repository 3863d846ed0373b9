package dev.sluice.jaxrs;

import dev.sluice.internal.config.Host;
import dev.sluice.internal.runtime.Application;
import java.net.URL;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where the application lives.
 *
 * @param name what JMX calls it
 * @param application shared with the servlet filters, where there are any
 * @param webFiles finds a file such as {@code /WEB-INF/x}
 */
record Home(String name, Application application, Function<String, Optional<URL>> webFiles) {
  private static final String PREFIX = "sluice.";

  /** An application outside a servlet container. */
  static Home standalone() {
    return new Home("/", new Application(), path -> Optional.empty());
  }

  Host host(Map<String, ?> properties) {
    Map<String, String> settings = new TreeMap<>();
    properties.forEach((property, value) -> {
      if (property.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        settings.put(property, text(value));
      }
    });
    ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), Home.class.getClassLoader());
    return new Host(name, "jaxrs", "application property", settings, loader, webFiles, true);
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Object[] items) {
      return text(Arrays.asList(items));
    }
    return value instanceof Collection<?> items
        ? items.stream().map(Home::text).collect(Collectors.joining(", "))
        : Objects.toString(value, "");
  }
}
