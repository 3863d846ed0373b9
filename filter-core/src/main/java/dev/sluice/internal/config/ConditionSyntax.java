package dev.sluice.internal.config;

import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.rule.Condition;
import dev.sluice.internal.rule.Extractor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/// Reads a condition: `source` or `source is a, b`, joined with `and` or with `or`.
///
/// Variables are filled in only here, a value at a time. So no message or log shows one, and a
/// comma or star in a secret stays a part of it.
final class ConditionSyntax {
  private static final Pattern QUOTED =
      Pattern.compile("\"[^\"]*+\"|'[^']*+'|[“„][^“”]*+[“”]|‘[^’]*+’");
  private static final Pattern WORD = Pattern.compile(QUOTED + "|,|(?:\\$\\{[^}]*+}|[^\\s,])++");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{[^}]*+}");
  private static final String FORM =
      "write a condition as in header:X-Debug, or ip is 192.0.2.0/24, or method is GET, HEAD";

  private final Section section;
  private final BiFunction<String, Section, Extractor> sources;

  private ConditionSyntax(Section section, BiFunction<String, Section, Extractor> sources) {
    this.section = section;
    this.sources = sources;
  }

  static Condition ofRequest(String text, Section section) {
    return new ConditionSyntax(section, SourceSyntax::ofRequest).read(text);
  }

  static Condition ofResponse(String text, Section section) {
    return new ConditionSyntax(section, SourceSyntax::any).read(text);
  }

  private Condition read(String text) {
    if (!VARIABLE.matcher(text).matches()) {
      return clauses(text);
    }
    String whole = expand(text);
    return hidingTheValue(() -> clauses(whole), "the variable holds no valid condition; " + FORM);
  }

  private Condition clauses(String text) {
    List<String> words = WORD.matcher(text).results().map(found -> found.group()).toList();
    boolean all = words.stream().anyMatch("and"::equalsIgnoreCase);
    if (all && words.stream().anyMatch("or"::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "join conditions with and or with or, not both; write a second rule for the rest");
    }
    if (words.stream().anyMatch(word -> word.matches("&&?|\\|\\|?|[=!]=?|~"))) {
      throw new IllegalArgumentException(
          "write is, and or or in words, and put quotes round a value that holds such a sign");
    }
    return new Condition(split(words, all ? "and" : "or").stream().map(this::clause).toList(), all);
  }

  private Condition.Clause clause(List<String> written) {
    // People put a space after the colon, as in a header.
    boolean spaced = written.size() > 1 && written.getFirst().endsWith(":");
    List<String> rest = written.stream().skip(spaced ? 2 : 1).toList();
    if (written.isEmpty()
        || (!rest.isEmpty() && (!rest.getFirst().equalsIgnoreCase("is") || rest.size() == 1))) {
      throw new IllegalArgumentException(FORM);
    }
    if (rest.size() > 2 && rest.get(1).equalsIgnoreCase("not")) {
      throw new IllegalArgumentException(
          "there is no \"is not\"; write the condition under unless in place of when, or the other way round");
    }
    String name = written.getFirst() + (spaced ? written.get(1) : "");
    List<String> values =
        split(rest.stream().skip(1).toList(), ",").stream()
            .filter(words -> !words.isEmpty())
            .map(ConditionSyntax::value)
            .toList();
    if (!rest.isEmpty() && values.isEmpty()) {
      throw new IllegalArgumentException(FORM);
    }
    String kind = SourceSyntax.kindOf(name);
    if (kind.equals("role") && !values.isEmpty()) {
      if (values.stream().anyMatch(role -> role.contains("*"))) {
        throw new IllegalArgumentException(
            "a server cannot list a user's roles; name each in full");
      }
      return new Condition.Matches(
          Extractor.role(values.stream().map(this::expand).toList()), List.of());
    }
    Extractor source = sources.apply(name, section);
    return kind.equals("ip") && !values.isEmpty()
        ? new Condition.InRanges(addresses(values))
        : new Condition.Matches(source, values.stream().map(it -> pattern(it, source)).toList());
  }

  private static String value(List<String> words) {
    String first = words.getFirst();
    if (words.size() == 1 && QUOTED.matcher(first).matches()) {
      return first.substring(1, first.length() - 1);
    }
    if (words.stream().anyMatch(word -> word.matches("(?s)[\"“„‘].*+"))) {
      throw new IllegalArgumentException(
          "put quotes round a whole value, and commas between values");
    }
    return String.join(" ", words);
  }

  private AddressSet addresses(List<String> values) {
    List<String> items = values.stream().flatMap(it -> Words.list(expand(it)).stream()).toList();
    return values.stream().anyMatch(it -> it.contains("${"))
        ? hidingTheValue(
            () -> AddressSet.parse(items),
            "write only addresses and ranges after ip is, in the variable too")
        : AddressSet.parse(items);
  }

  private Condition.Value pattern(String written, Extractor source) {
    String value = expand(written);
    if (value.isBlank()) {
      throw new IllegalArgumentException("a value is empty; give it one, or leave it out");
    }
    if (source.equals(Extractor.PATH) && !value.matches("(?s)[/*].*+")) {
      throw new IllegalArgumentException("a path begins with /, as in path is /api/*");
    }
    String canonical = source.canonical(value);
    return written.contains("${")
        ? new Condition.Secret(canonical)
        : new Condition.Wildcard(canonical);
  }

  private String expand(String text) {
    return Values.expand(text, section.deployment);
  }

  private static <T> T hidingTheValue(Supplier<T> parse, String advice) {
    try {
      return parse.get();
    } catch (IllegalArgumentException _) {
      throw new IllegalArgumentException(advice);
    }
  }

  private static List<List<String>> split(List<String> words, String separator) {
    List<List<String>> groups = new ArrayList<>(List.of(new ArrayList<>()));
    for (String word : words) {
      if (word.equalsIgnoreCase(separator)) {
        groups.add(new ArrayList<>());
      } else {
        groups.getLast().add(word);
      }
    }
    return groups;
  }
}
