package dev.sluice.jaxrs;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.annotation.Annotation;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A resource class with its superclasses and interfaces, where a proxy hides no annotation. */
final class Hierarchy {
  private final Class<?> resource;
  // The nearest first, and classes before interfaces, as for Jakarta REST's own annotations.
  private final Set<Class<?>> types = new LinkedHashSet<>();
  private final Map<Type, Type> typeArguments = new HashMap<>();

  Hierarchy(Class<?> resource) {
    this.resource = resource;
    Deque<Type> waiting = new ArrayDeque<>();
    for (Class<?> type = resource; type != null; type = type.getSuperclass()) {
      types.add(type);
      bind(type.getGenericSuperclass());
      waiting.addAll(List.of(type.getGenericInterfaces()));
    }
    List<Class<?>> interfaces = new ArrayList<>();
    for (Type type = waiting.poll(); type != null; type = waiting.poll()) {
      bind(type);
      // An interface that is met again moves behind the one that extends it.
      interfaces.remove(erase(type));
      interfaces.add(erase(type));
      waiting.addAll(List.of(erase(type).getGenericInterfaces()));
    }
    types.addAll(interfaces);
  }

  private void bind(@Nullable Type supertype) {
    if (supertype instanceof ParameterizedType generic) {
      Type[] variables = erase(generic).getTypeParameters();
      for (int i = 0; i < variables.length; i++) {
        typeArguments.putIfAbsent(variables[i], generic.getActualTypeArguments()[i]);
      }
    }
  }

  private Class<?> erase(Type type) {
    if (type instanceof ParameterizedType generic) {
      return erase(generic.getRawType());
    }
    if (type instanceof GenericArrayType array) {
      return erase(array.getGenericComponentType()).arrayType();
    }
    if (type instanceof TypeVariable<?> variable) {
      Type argument = typeArguments.getOrDefault(variable, variable);
      return erase(argument.equals(variable) ? variable.getBounds()[0] : argument);
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  /** Every declaration of a method, the nearest first, whichever of them is given. */
  List<Method> versionsOf(Method method) {
    List<Method> namesakes =
        types.stream()
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(other ->
                other.getName().equals(method.getName())
                    && !other.isBridge()
                    && !Modifier.isPrivate(other.getModifiers()))
            .toList();
    // A bridge or a proxy has the erased parameters of some declaration, which tells the real ones.
    Set<List<?>> signatures =
        namesakes.stream()
            .filter(other -> Arrays.equals(other.getParameterTypes(), method.getParameterTypes()))
            .map(this::parametersOf)
            .collect(Collectors.toSet());
    return namesakes.stream().filter(other -> signatures.contains(parametersOf(other))).toList();
  }

  private List<?> parametersOf(Method method) {
    return Arrays.stream(method.getGenericParameterTypes()).map(this::erase).toList();
  }

  /** The types that speak for a method: classes, the interfaces that have it, then the others. */
  List<Class<?>> typesFor(List<Method> versions) {
    Predicate<Class<?>> isUnrelated =
        type ->
            type.isInterface()
                && versions.stream()
                    .noneMatch(version -> version.getDeclaringClass().isAssignableFrom(type));
    return types.stream().sorted(Comparator.comparing(isUnrelated::test)).toList();
  }

  boolean isRootResource() {
    return types.stream().anyMatch(type -> type.isAnnotationPresent(Path.class));
  }

  /** The methods that answer requests. */
  List<Method> resourceMethods() {
    return methods().filter(this::answers).toList();
  }

  /** The methods that hand a request on to a sub-resource. */
  List<Method> locators() {
    return methods()
        .filter(
            method -> !answers(method) && annotationsOf(method).anyMatch(Path.class::isInstance))
        .toList();
  }

  /** The class that a locator leads to, as far as its signature tells. */
  static Class<?> located(Method locator) {
    if (locator.getReturnType() != Class.class) {
      return locator.getReturnType();
    }
    return locator.getGenericReturnType() instanceof ParameterizedType generic
            && generic.getActualTypeArguments()[0] instanceof Class<?> named
        ? named
        : Object.class;
  }

  /** The class of a matched resource, which the runtime may know only by a supertype. */
  static Class<?> classOf(List<Object> matched, int index, Class<?> known) {
    Object resource = index >= 0 && index < matched.size() ? matched.get(index) : null;
    return resource != null && known.isInstance(resource) ? resource.getClass() : known;
  }

  private Stream<Method> methods() {
    return Arrays.stream(resource.getMethods())
        .filter(method -> method.getDeclaringClass() != Object.class);
  }

  private boolean answers(Method method) {
    return annotationsOf(method)
        .anyMatch(annotation -> annotation.annotationType().isAnnotationPresent(HttpMethod.class));
  }

  private Stream<Annotation> annotationsOf(Method method) {
    return versionsOf(method).stream().flatMap(version -> Arrays.stream(version.getAnnotations()));
  }
}
