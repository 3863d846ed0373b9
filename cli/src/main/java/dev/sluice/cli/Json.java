package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Writes records, lists and maps as JSON, in printable ASCII, which no terminal acts on.
final class Json {
  private Json() {}

  static String of(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case Number _, Boolean _ -> value.toString();
      case Collection<?> items -> items.stream().map(Json::of).collect(joining(", ", "[", "]"));
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
              .collect(joining(", ", "{", "}"));
      case Record record -> of(components(record));
      default -> value.toString().chars().mapToObj(Json::escaped).collect(joining("", "\"", "\""));
    };
  }

  private static String escaped(int c) {
    if (c == '"' || c == '\\') {
      return "\\" + (char) c;
    }
    return c < ' ' || c > '~' ? "\\u%04x".formatted(c) : Character.toString(c);
  }

  private static Map<String, Object> components(Record record) {
    Map<String, Object> components = new LinkedHashMap<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      try {
        components.put(component.getName(), component.getAccessor().invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("a result must be readable from this package", e);
      }
    }
    return components;
  }
}
