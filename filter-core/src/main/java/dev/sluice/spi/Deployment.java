package dev.sluice.spi;

import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What an adapter knows of where it runs. The defaults suit a server with one application.
public interface Deployment {
  /// The adapter's name, for JMX and the log.
  String name();

  /// The application's name: in a servlet container, its context path.
  default String application() {
    return "/";
  }

  /// The settings that the adapter was given as text. They override code and the file.
  default Map<String, String> settings() {
    return Map.of();
  }

  /// Where one of those settings was written, for messages.
  default String originOf(String setting) {
    return "setting of " + name();
  }

  /// The value of `${name}` in a setting.
  default @Nullable String variable(String name) {
    return System.getProperty(name, System.getenv(name));
  }

  /// Whether the adapter reads annotations. It may then start with no rule, checks both stages
  /// itself, calls the rule with no name `default`, and has its default file on the class path.
  default boolean hasAnnotations() {
    return false;
  }

  /// Whether the adapter stands ahead of the container's own FORM login. It must then show each
  /// attempt under the path [ServerRequest#FORM_LOGIN].
  default boolean seesContainerLogins() {
    return false;
  }

  /// The application's own Redis, which `store = redis` means. Each call returns the same.
  ///
  /// @throws IllegalArgumentException with what to write instead
  default StoreProvider redis() {
    throw new IllegalArgumentException("write a URL, as in store = redis://localhost:6379");
  }

  /// The default of `store.namespace`.
  default @Nullable String namespace() {
    return null;
  }

  /// The application's class loader.
  default ClassLoader classLoader() {
    return Objects.requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), getClass().getClassLoader());
  }

  /// Whether the application's classes and jars are here. Without them, as for a [Rehearsal], a
  /// `class:` source reads nothing, and only the scheme of a store's URL is checked.
  default boolean hasClasses() {
    return true;
  }

  /// Where the engine's own log goes.
  default System.Logger logger() {
    return System.getLogger("dev.sluice");
  }

  /// The folder of an unpacked web application. Files there are reloaded when they change.
  default @Nullable String folder() {
    return null;
  }

  /// A file of the web application, such as `/WEB-INF/sluice.properties`.
  default @Nullable URL resource(String path) throws IOException {
    return null;
  }

  /// An attribute that all adapters of the application share.
  default @Nullable Object attribute(String name) {
    return null;
  }

  /// Sets such an attribute.
  default void setAttribute(String name, Object value) {}

  /// If this turns from true to false while a request waits, the request gets a 503. It is for
  /// Tomcat, which waits for requests and destroys servlets before it tells a filter of a stop.
  default boolean isServing() {
    return true;
  }
}
