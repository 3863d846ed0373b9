package dev.sluice.internal.annotation;

import java.lang.reflect.AnnotatedElement;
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

/** A class with its superclasses and interfaces, where a proxy hides no annotation. */
public final class Hierarchy {
  // The nearest first, and classes before interfaces, as for Jakarta REST's own annotations.
  private final Set<Class<?>> types = new LinkedHashSet<>();
  private final Map<Type, Type> typeArguments = new HashMap<>();

  public Hierarchy(Class<?> start) {
    Deque<Type> waiting = new ArrayDeque<>();
    for (Class<?> type = start; type != null; type = type.getSuperclass()) {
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
    return switch (type) {
      case Class<?> plain -> plain;
      case ParameterizedType generic -> erase(generic.getRawType());
      case GenericArrayType array -> erase(array.getGenericComponentType()).arrayType();
      case TypeVariable<?> variable -> {
        Type argument = typeArguments.getOrDefault(variable, variable);
        yield erase(argument.equals(variable) ? variable.getBounds()[0] : argument);
      }
      default -> Object.class;
    };
  }

  /** Every declaration of a method, the nearest first, whichever of them is given. */
  public List<Method> versionsOf(Method method) {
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

  /** Where a method's annotations may stand, the nearest first. */
  public Stream<AnnotatedElement> placesFor(Method method) {
    List<Method> versions = versionsOf(method);
    // An interface that lacks the method comes last, so that it cannot overrule one that has it.
    Predicate<Class<?>> isUnrelated =
        type ->
            type.isInterface()
                && versions.stream()
                    .noneMatch(version -> version.getDeclaringClass().isAssignableFrom(type));
    return Stream.concat(
        versions.stream(), types.stream().sorted(Comparator.comparing(isUnrelated::test)));
  }
}
