package dev.sluice.internal.rule;

import dev.sluice.Request;
import dev.sluice.internal.monitor.Log;
import dev.sluice.spi.Key;
import java.security.Principal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One place in a request to read a key, a plan or a cost from. */
public final class Source {
  /** Who decides a value. */
  enum Origin {
    /** The connection or the route. */
    SERVER,
    /** The client, which can invent as many as it likes. */
    CLIENT,
    /** The application, so it is there only after authentication. */
    APPLICATION
  }

  /** The one value of a global key. */
  static final String EVERYONE = "all";

  public static final Source ADDRESS =
      new Source(Key.ADDRESS, Origin.SERVER, Subject::clientNetwork);
  public static final Source GLOBAL = new Source(Key.GLOBAL, Origin.SERVER, request -> EVERYONE);
  public static final Source USER = new Source(Key.USER, Origin.APPLICATION, Subject::user);

  private final Key.Kind kind;
  private final Origin origin;
  private final Function<Subject, ? extends @Nullable Object> reader;

  private Source(
      Key.Kind kind, Origin origin, Function<Subject, ? extends @Nullable Object> reader) {
    this.kind = kind;
    this.origin = origin;
    this.reader = reader;
  }

  /** Its name in the configuration, such as {@code header:x-api-key}. */
  Key.Kind kind() {
    return kind;
  }

  Origin origin() {
    return origin;
  }

  public static Source header(String name) {
    return new Source(
        Key.Kind.of("header:" + name.toLowerCase(Locale.ROOT)), Origin.CLIENT, r -> r.header(name));
  }

  public static Source cookie(String name) {
    return new Source(Key.Kind.of("cookie:" + name), Origin.CLIENT, r -> r.cookie(name));
  }

  public static Source query(String name) {
    return new Source(Key.Kind.of("query:" + name), Origin.CLIENT, r -> r.query(name));
  }

  public static Source attribute(String name) {
    return new Source(Key.Kind.of("attribute:" + name), Origin.APPLICATION, r -> r.attribute(name));
  }

  public static Source function(Function<Request, ?> function) {
    return new Source(Key.Kind.of("function"), Origin.APPLICATION, function::apply);
  }

  /** The first of some roles that the user has. */
  public static Source role(List<String> roles) {
    return new Source(
        Key.Kind.of("role"),
        Origin.APPLICATION,
        r -> roles.stream().filter(r::hasRole).findFirst().orElse(null));
  }

  /** A variable of the rule's own patterns or, if it has none, of the JAX-RS resource's path. */
  public static Source pathVariable(String name, List<PathPattern> patterns) {
    PathIndex<Integer> positions = new PathIndex<>();
    for (PathPattern pattern : patterns) {
      int position = pattern.segments().indexOf("{" + name + "}");
      if (position < 0) {
        throw new IllegalArgumentException(
            "each of the rule's paths must hold {" + name + "}, as in /users/{" + name + "}");
      }
      positions.put(pattern, position);
    }
    return new Source(
        Key.Kind.of("path:" + name),
        Origin.SERVER,
        request -> {
          for (String path : Arrays.asList(request.applicationPath(), request.path())) {
            List<Integer> found = path == null ? List.of() : positions.find(path);
            if (path != null && !found.isEmpty()) {
              return Paths.segments(path).get(found.get(0));
            }
          }
          return request.pathParameter(name);
        });
  }

  /**
   * The value as text, or null if it is absent, blank or cannot be had.
   *
   * @param failure what to log if it cannot be had
   */
  @Nullable String read(Subject request, Log log, String failure) {
    try {
      Object value = reader.apply(request);
      String text = value == null ? "" : textOf(value).strip();
      return text.isEmpty() ? null : text;
    } catch (RuntimeException e) {
      log.recurring(failure, e);
      return null;
    }
  }

  private static String textOf(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof Principal principal) {
      return principal.getName();
    }
    String text = value.toString();
    // An object's identity would be a new key, and so a new allowance, on every request.
    if (text.startsWith(value.getClass().getName() + "@")) {
      throw new ValueHasNoText();
    }
    return text;
  }

  private static final class ValueHasNoText extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;
  }
}
