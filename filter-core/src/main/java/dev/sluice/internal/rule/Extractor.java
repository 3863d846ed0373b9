package dev.sluice.internal.rule;

import dev.sluice.Request;
import dev.sluice.spi.Key;
import java.security.Principal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads one thing from a request, for a key, a plan, a cost or a condition. Extractors compare by
/// value.
public final class Extractor {
  /// Who decides the value.
  public enum Origin {
    /// The connection or the configuration.
    SERVER,

    /// The path. A client chooses it, but a new one leads to another resource.
    ROUTE,
    /// The client, which can invent as many as it likes.
    CLIENT,
    /// The application, so it is there only after authentication.
    APPLICATION,
    /// The application, so it is there only when the response has ended.
    RESPONSE
  }

  /// The one value of a global key.
  static final String EVERYONE = "all";

  public static final Extractor ADDRESS = of("ip", Origin.SERVER, ClientRequest::clientNetwork);
  public static final Extractor GLOBAL = of("global", Origin.SERVER, _ -> EVERYONE);
  public static final Extractor USER = of("user", Origin.APPLICATION, ClientRequest::user);

  public static final Extractor METHOD =
      of("method", Origin.SERVER, ClientRequest::method).spelled(it -> it.toUpperCase(Locale.ROOT));
  public static final Extractor PATH =
      of("path", Origin.ROUTE, ClientRequest::path).listing(Extractor::pathsOf);
  public static final Extractor HOST =
      of("host", Origin.CLIENT, r -> r.server().host()).spelled(Extractor::hostName);
  public static final Extractor BASIC_USER =
      of("basic-user", Origin.CLIENT, r -> Credentials.basicUser(r.header("Authorization")))
          .listing(r ->
              r.server().headerLines("Authorization").stream()
                  .map(Credentials::basicUser)
                  .filter(Objects::nonNull)
                  .toList())
          .spelled(TypedNames::fold);

  private interface Reader {
    @Nullable Object read(ClientRequest request);
  }

  private final Key.Kind kind;
  private final Origin origin;
  // Whatever, besides the kind, decides what is read.
  private final Object detail;
  private final Reader reader;
  private final UnaryOperator<String> spelling;
  // Set where a request can hold several values.
  private final @Nullable Function<ClientRequest, List<String>> lister;

  private Extractor(
      Key.Kind kind,
      Origin origin,
      Object detail,
      Reader reader,
      UnaryOperator<String> spelling,
      @Nullable Function<ClientRequest, List<String>> lister) {
    this.kind = kind;
    this.origin = origin;
    this.detail = detail;
    this.reader = reader;
    this.spelling = spelling;
    this.lister = lister;
  }

  private Extractor(String kind, Origin origin, Object detail, Reader reader) {
    this(Key.Kind.of(kind), origin, detail, reader, UnaryOperator.identity(), null);
  }

  private Extractor spelled(UnaryOperator<String> oneWay) {
    return new Extractor(kind, origin, detail, reader, oneWay, lister);
  }

  private Extractor listing(Function<ClientRequest, List<String>> all) {
    return new Extractor(kind, origin, detail, reader, spelling, all);
  }

  /// Without the port or the dot that may end it.
  private static String hostName(String host) {
    int colon = host.indexOf(':', host.indexOf(']') + 1);
    String name = (colon < 0 ? host : host.substring(0, colon)).toLowerCase(Locale.ROOT);
    return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
  }

  private static Extractor of(String kind, Origin origin, Reader reader) {
    return new Extractor(kind, origin, "", reader);
  }

  public static Extractor header(String name) {
    return of("header:" + name.toLowerCase(Locale.ROOT), Origin.CLIENT, r -> r.header(name))
        .listing(r -> r.server().headerLines(name))
        .spelled(Credentials.isHeader(name) ? Credentials::canonical : UnaryOperator.identity());
  }

  public static Extractor cookie(String name) {
    return of("cookie:" + name, Origin.CLIENT, r -> r.cookie(name)).listing(r -> r.cookies(name));
  }

  public static Extractor query(String name) {
    return of("query:" + name, Origin.CLIENT, r -> r.query(name)).listing(r -> r.queries(name));
  }

  public static Extractor form(String name) {
    return of("form:" + name, Origin.CLIENT, r -> r.formField(name)).spelled(TypedNames::fold);
  }

  public static Extractor responseHeader(String name) {
    return of(
        "response-header:" + name.toLowerCase(Locale.ROOT),
        Origin.RESPONSE,
        r -> r.responseHeader(name));
  }

  public static Extractor attribute(String name) {
    return of("attribute:" + name, Origin.APPLICATION, r -> r.attribute(name));
  }

  /// The application's own code. Two are the same if their `identity` is.
  public static Extractor function(Function<Request, ?> function, Object identity) {
    return new Extractor("function", Origin.APPLICATION, identity, function::apply);
  }

  /// The first of some roles that the user has.
  public static Extractor role(List<String> roles) {
    return new Extractor(
        "role",
        Origin.APPLICATION,
        roles,
        r -> roles.stream().filter(r::hasRole).findFirst().orElse(null));
  }

  /// The value of the most specific pattern that matches.
  public static Extractor byPath(Map<PathPattern, Long> values) {
    PathIndex<Long> index = new PathIndex<>();
    values.forEach(index::put);
    return new Extractor(
        "by path",
        Origin.SERVER,
        values,
        request -> {
          List<Long> found = index.find(request);
          return found.isEmpty() ? null : found.getFirst();
        });
  }

  /// A variable of the rule's own patterns or, if it has none, of the handler's path.
  public static Extractor pathVariable(String name, List<PathPattern> patterns) {
    PathIndex<Integer> positions = new PathIndex<>();
    for (PathPattern pattern : patterns) {
      int position = pattern.segments().indexOf("{" + name + "}");
      if (position < 0) {
        throw new IllegalArgumentException(
            "each of the rule's paths must hold {" + name + "}, as in /users/{" + name + "}");
      }
      positions.put(pattern, position);
    }
    return of(
        "path:" + name,
        Origin.ROUTE,
        request -> {
          for (String path : pathsOf(request)) {
            List<Integer> found = positions.find(path);
            if (!found.isEmpty()) {
              return Paths.segments(path).get(found.getFirst());
            }
          }
          return request.server().pathParameter(name);
        });
  }

  private static List<String> pathsOf(ClientRequest request) {
    return Stream.concat(request.server().otherPaths().stream(), Stream.of(request.path()))
        .toList();
  }

  Key.Kind kind() {
    return kind;
  }

  public boolean readsForm() {
    return kind.text().startsWith("form:");
  }

  public Origin origin() {
    return origin;
  }

  /// The value as text, or null if it is absent, blank or cannot be had. In the last case, the log
  /// gets the rule's name and the `consequence`.
  @Nullable String read(ClientRequest request, String rule, String consequence) {
    try {
      String text = textOf(reader.read(request));
      return text.isEmpty() ? null : text;
    } catch (RuntimeException e) {
      request.couldNotRead(rule, consequence, e);
      return null;
    }
  }

  /// The same as a number, which is NaN if the value is none.
  @Nullable Double readNumber(ClientRequest request, String rule, String consequence) {
    try {
      Object value = reader.read(request);
      if (value instanceof Number number) {
        return number.doubleValue();
      }
      String text = textOf(value);
      return text.isEmpty() ? null : numberIn(text);
    } catch (RuntimeException e) {
      request.couldNotRead(rule, consequence, e);
      return null;
    }
  }

  private static double numberIn(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }

  /// Every value that the request holds.
  List<String> every(ClientRequest request) {
    if (lister == null) {
      String text = textOf(reader.read(request));
      return text.isEmpty() ? List.of() : List.of(text);
    }
    List<String> values = lister.apply(request);
    return values.size() == 1
        ? List.of(canonical(values.getFirst()))
        : values.stream().map(this::canonical).toList();
  }

  private String textOf(@Nullable Object value) {
    return value == null ? "" : canonical(asWritten(value));
  }

  /// The one spelling of a value.
  public String canonical(String value) {
    return spelling.apply(value.strip());
  }

  private static String asWritten(Object value) {
    return switch (value) {
      case String text -> text;
      case Number number -> number.toString();
      case Principal principal -> principal.getName();
      // An object's identity would be a new key, and so a new allowance, on every request.
      case Object other when other.toString().startsWith(other.getClass().getName() + "@") ->
          throw new ValueHasNoText();
      default -> value.toString();
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Extractor that
        && kind.id() == that.kind.id()
        && detail.equals(that.detail);
  }

  @Override
  public int hashCode() {
    return kind.hashCode();
  }

  /// Its name in the configuration, such as `header:x-api-key`.
  @Override
  public String toString() {
    return kind.text();
  }

  private static final class ValueHasNoText extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;
  }
}
