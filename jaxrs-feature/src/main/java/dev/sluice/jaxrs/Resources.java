package dev.sluice.jaxrs;

import dev.sluice.spi.AnnotationReader;
import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Engine;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The rules on an application's resources, and on the sub-resource locators that lead to them.
final class Resources {
  final Engine engine;
  private final AnnotationReader annotations;
  private final Map<Class<?>, List<Handler>> locators = new ConcurrentHashMap<>();
  private final Set<Class<?>> declared = new HashSet<>();

  Resources(Engine engine) {
    this.engine = engine;
    annotations = new AnnotationReader(engine, RateLimit.class, NoRateLimit.class);
  }

  /// Declares the rules of some classes, and of all that their locators' signatures lead to.
  synchronized void declare(Collection<Class<?>> roots) {
    List<Handler> handlers = new ArrayList<>();
    for (List<Class<?>> waiting = new ArrayList<>(roots); !waiting.isEmpty(); ) {
      Class<?> type = waiting.removeLast();
      if (declared.add(type)) {
        handlers.addAll(methodsOf(type).toList());
        locatorsOf(type).forEach(locator -> waiting.add(resultOf(locator.method())));
      }
    }
    annotations.readAll(handlers);
  }

  /// Whether a locator's signature hides where it leads.
  synchronized boolean mayHaveMore() {
    return declared.contains(Object.class);
  }

  /// The rules of the first of some handlers that has any.
  Rules nearest(List<Handler> handlers) {
    for (Handler handler : handlers) {
      Rules rules = annotations.read(handler);
      if (!rules.isEmpty()) {
        return rules;
      }
    }
    return Rules.NONE;
  }

  /// The same from what the standard tells: the method if one was reached, and which objects the
  /// request passed, the innermost first, but not by which of their locators.
  Rules along(@Nullable Handler method, List<Object> passed) {
    if (method == null) {
      return leadingTo(null, passed);
    }
    Rules own = annotations.read(actual(method, passed, 0));
    return own.isEmpty() && !passed.isEmpty()
        ? leadingTo(passed.getFirst().getClass(), passed.subList(1, passed.size()))
        : own;
  }

  /// The rules of every locator that may have led to a class, or to nothing.
  private Rules leadingTo(@Nullable Class<?> inner, List<Object> passed) {
    if (passed.isEmpty()) {
      return Rules.NONE;
    }
    Class<?> owner = passed.getFirst().getClass();
    Rules further = leadingTo(owner, passed.subList(1, passed.size()));
    return locatorsOf(owner).stream()
        .filter(locator -> inner == null || resultOf(locator.method()).isAssignableFrom(inner))
        .map(annotations::read)
        .map(rules -> rules.isEmpty() ? further : rules)
        .reduce(Resources::both)
        .orElse(further);
  }

  private static Rules both(Rules a, Rules b) {
    return new Rules(
        Stream.concat(a.declared().stream(), b.declared().stream()).toList(),
        a.lifted() && b.lifted());
  }

  /// A method of a matched resource, which the runtime may know only by a supertype.
  static Handler actual(Handler known, List<Object> matched, int index) {
    return index >= 0 && index < matched.size() ? actual(known, matched.get(index)) : known;
  }

  static Handler actual(Handler known, @Nullable Object resource) {
    return resource != null && known.type().isInstance(resource)
        ? new Handler(resource.getClass(), known.method())
        : known;
  }

  static boolean isRoot(@Nullable Class<?> type) {
    return type != null
        && (type.isAnnotationPresent(Path.class)
            || isRoot(type.getSuperclass())
            || Stream.of(type.getInterfaces()).anyMatch(Resources::isRoot));
  }

  private static Stream<Handler> methodsOf(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getDeclaringClass() != Object.class)
        .map(method -> new Handler(type, method));
  }

  private List<Handler> locatorsOf(Class<?> type) {
    return locators.computeIfAbsent(type, _ -> methodsOf(type).filter(Resources::locates).toList());
  }

  private static boolean locates(Handler handler) {
    List<Method> declarations = handler.declarations();
    return declarations.stream().anyMatch(method -> method.isAnnotationPresent(Path.class))
        && declarations.stream()
            .flatMap(method -> Stream.of(method.getAnnotations()))
            .noneMatch(found -> found.annotationType().isAnnotationPresent(HttpMethod.class));
  }

  private static Class<?> resultOf(Method locator) {
    if (locator.getReturnType() != Class.class) {
      return locator.getReturnType();
    }
    return locator.getGenericReturnType() instanceof ParameterizedType generic
            && generic.getActualTypeArguments()[0] instanceof Class<?> named
        ? named
        : Object.class;
  }
}
