package dev.sluice.spring;

import static java.util.stream.Collectors.joining;

import dev.sluice.ConfigurationException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;

/// The properties under `sluice`, as Sluice's settings. They are not bound, since that would lose
/// each one's line, and fill in the secrets that Sluice keeps out of its log.
final class SluiceProperties {
  private static final String PREFIX = "sluice.";
  private static final Pattern ITEM = Pattern.compile("(.*)\\[(\\d{1,9})]");
  private static final Pattern RULE = Pattern.compile("sluice\\.rule\\.([^.]*+)\\.(.*+)");
  private static final Pattern CONDITION =
      Pattern.compile("sluice\\.(rule\\.[^.]*+\\.)?(when|unless|refundunless)");
  private static final Pattern PLAIN_PLACEHOLDER = Pattern.compile("\\$\\{[\\w.-]++(:[^${}]*+)?}");

  /// One setting of one source. A value that is no list has the index -1.
  private record Property(String name, String origin, SortedMap<Integer, String> items) {}

  private final ConfigurableEnvironment environment;
  private final Map<String, String> values = new LinkedHashMap<>();
  private final Map<String, String> origins = new HashMap<>();
  private final Map<String, String> placeholders = new HashMap<>();

  SluiceProperties(ConfigurableEnvironment environment) {
    this.environment = environment;
    List<PropertySource<?>> sources = environment.getPropertySources().stream().toList();
    VariableNames variables = new VariableNames(ruleNames(sources));
    Map<String, Property> inForce = new LinkedHashMap<>();
    for (PropertySource<?> source : sources.reversed()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        inForce.putAll(read(listed, variables));
      }
    }
    inForce.remove(PREFIX + "enabled");
    inForce.forEach((identity, it) -> {
      // With commas between them, they would read as one condition with more values.
      if (it.items.size() > 1 && CONDITION.matcher(identity).matches()) {
        throw new ConfigurationException(
            List.of(
                it.origin
                    + ": "
                    + it.name
                    + " is no list; join its conditions with and or with or"));
      }
      values.put(it.name, it.items.values().stream().map(this::plain).collect(joining(", ")));
      origins.put(it.name, it.origin);
    });
  }

  /// The settings, with their placeholders still in them.
  Map<String, String> values() {
    return values;
  }

  String originOf(String name) {
    return origins.getOrDefault(name, PREFIX + name);
  }

  @Nullable String variable(String name) {
    String placeholder = placeholders.get(name);
    return placeholder == null
        ? environment.getProperty(name)
        : environment.resolveRequiredPlaceholders(placeholder);
  }

  private static List<String> ruleNames(List<PropertySource<?>> sources) {
    return sources.stream()
        .flatMap(source -> namesIn(source).stream())
        .map(name -> RULE.matcher(dotted(name)))
        .filter(Matcher::matches)
        .map(rule -> rule.group(1))
        .toList();
  }

  private static List<String> namesIn(PropertySource<?> source) {
    return source instanceof EnumerablePropertySource<?> listed
        ? List.of(listed.getPropertyNames())
        : List.of();
  }

  /// A source's settings, by what all spellings of a name have in common.
  private static Map<String, Property> read(PropertySource<?> source, VariableNames variables) {
    Map<String, Property> found = new LinkedHashMap<>();
    for (String written : namesIn(source)) {
      String name =
          source instanceof SystemEnvironmentPropertySource && !written.contains(".")
              ? variables.propertyOf(written)
              : dotted(written);
      if (name != null && name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        Matcher item = ITEM.matcher(name);
        String whole = item.matches() ? item.group(1) : name;
        found
            .computeIfAbsent(
                identity(whole), _ -> new Property(whole, origin(source, written), new TreeMap<>()))
            .items
            .put(
                item.matches() ? Integer.parseInt(item.group(2)) : -1,
                Objects.toString(source.getProperty(written), ""));
      }
    }
    return found;
  }

  /// Spring writes a map's key in brackets too.
  private static String dotted(String name) {
    return name.indexOf('[') < 0 ? name : name.replaceAll("\\.?\\[(?!\\d++])([^]]*+)]", ".$1");
  }

  /// Hyphens count in the names of rules and plans, and not in those of settings.
  private static String identity(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    Matcher rule = RULE.matcher(lower);
    int start = rule.matches() ? rule.start(2) : PREFIX.length();
    return lower.startsWith("limit.", start)
        ? lower
        : lower.substring(0, start) + lower.substring(start).replaceAll("[-_]", "");
  }

  private static String origin(PropertySource<?> source, String name) {
    if (OriginLookup.getOrigin(source, name) instanceof TextResourceOrigin text
        && text.getResource() != null
        && text.getLocation() != null) {
      Resource file = text.getResource();
      return (file instanceof ClassPathResource inJar
              ? inJar.getPath()
              : file.getDescription().replaceAll("^file \\[|]$", ""))
          + ", line "
          + (text.getLocation().getLine() + 1);
    }
    return source instanceof SystemEnvironmentPropertySource
        ? "environment variable " + name
        : source.getName();
  }

  /// Gives a plain name to each placeholder that only Spring can read, such as one in another.
  private String plain(String value) {
    int start = value.indexOf("${");
    int depth = 0;
    for (int at = start + 1; start >= 0 && at < value.length(); at++) {
      if (value.charAt(at) == '{') {
        depth++;
      } else if (value.charAt(at) == '}' && --depth == 0) {
        String placeholder = value.substring(start, at + 1);
        if (!PLAIN_PLACEHOLDER.matcher(placeholder).matches()) {
          String name = "placeholder-" + (placeholders.size() + 1);
          placeholders.put(name, placeholder);
          placeholder = "${" + name + "}";
        }
        return value.substring(0, start) + placeholder + plain(value.substring(at + 1));
      }
    }
    return value;
  }
}
