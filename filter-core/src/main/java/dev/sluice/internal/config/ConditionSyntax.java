package dev.sluice.internal.config;

import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.rule.Condition;
import dev.sluice.internal.rule.Extractor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Reads a condition: `source` or `source is a, b`, joined with `and` or with `or`.
///
/// Variables are filled in only here, a value at a time. So no message or log shows one, and a
/// comma or star in a secret stays a part of it.
final class ConditionSyntax {
  private static final Pattern QUOTED =
      Pattern.compile("\"[^\"]*+\"|'[^']*+'|[“„][^„“”]*+[“”]|‘[^‘’]*+’|«[^«»]*+»|`[^`]*+`");
  private static final Pattern WORD = Pattern.compile(QUOTED + "|,|(?:\\$\\{[^${}]*+}|[^\\s,])++");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{[^${}]*+}");
  private static final Pattern SIGN = Pattern.compile("&&?|\\|\\|?|[=!]=?|~");
  private static final Pattern REGEX = Pattern.compile("^(?:\\^|\\.[*+]|\\(\\?)|\\|");
  private static final Pattern SENT_BY_CLIENT =
      Pattern.compile("(?i)(?:header|cookie|query|form):.*");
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
    Condition condition = new ConditionSyntax(section, SourceSyntax::any).read(text);
    if (condition.clauses().stream().anyMatch(clause -> clause.source().readsForm())) {
      throw new IllegalArgumentException(
          "the form is gone when the response ends; have the application set an attribute");
    }
    return condition;
  }

  /// An `unless` as a log may show it: whoever knows what a client must send can skip the limit.
  static String withoutPasswords(String text) {
    StringJoiner shown = new StringJoiner(" ");
    boolean sent = false;
    boolean hidden = false;
    String last = "and";
    for (String word : words(text)) {
      if (isJoin(last) || isJoin(word)) {
        sent = SENT_BY_CLIENT.matcher(word).matches();
        hidden = false;
      }
      if (sent && !hidden && last.equalsIgnoreCase("is")) {
        hidden = true;
        shown.add(VARIABLE.matcher(word).matches() && !word.contains(":") ? word : "***");
      } else if (!hidden) {
        shown.add(word);
      }
      last = word;
    }
    return shown.toString().replace(" ,", ",");
  }

  private static boolean isJoin(String word) {
    return word.equalsIgnoreCase("and") || word.equalsIgnoreCase("or");
  }

  private static List<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }

  private Condition read(String text) {
    return VARIABLE.matcher(text).matches() ? parse(text, this::clauses, FORM) : clauses(text);
  }

  private Condition clauses(String text) {
    List<String> words = words(text);
    boolean all = words.stream().anyMatch("and"::equalsIgnoreCase);
    if (all && words.stream().anyMatch("or"::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "join conditions with and or with or, not both; write a second rule for the rest");
    }
    if (words.stream().anyMatch(SIGN.asMatchPredicate())) {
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
    Extractor source = parse(name, it -> sources.apply(it, section), FORM);
    if (kind.equals("ip") && !values.isEmpty()) {
      return new Condition.InRanges(addresses(values));
    }
    Stream<String> meant =
        kind.equals("method") ? values.stream().flatMap(this::methods) : values.stream();
    return new Condition.Matches(source, meant.map(it -> pattern(it, source)).toList());
  }

  /// As under `methods`, a name is checked, and GET includes HEAD.
  private Stream<String> methods(String written) {
    Set<String> methods =
        written.contains("*")
            ? Set.of()
            : parse(written, RuleSyntax::methods, "write methods such as GET, POST");
    return methods.isEmpty() ? Stream.of(written.contains("*") ? written : "*") : methods.stream();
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
    String value = String.join(" ", words);
    if (REGEX.matcher(VARIABLE.matcher(value).replaceAll("x")).find()) {
      throw new IllegalArgumentException(
          "a value is no regular expression; write * for any text and commas between values, or put quotes round it");
    }
    return value;
  }

  private AddressSet addresses(List<String> values) {
    return parse(
        String.join(",", values),
        it -> AddressSet.parse(Words.list(it)),
        "write only addresses and ranges after ip is");
  }

  private Condition.Value pattern(String written, Extractor source) {
    String value = expand(written);
    if (value.isBlank()) {
      throw new IllegalArgumentException("a value is empty; give it one, or leave it out");
    }
    if (source.equals(Extractor.PATH) && !value.matches("/|[/*][^?{}]*+(?<!/)")) {
      throw new IllegalArgumentException(
          "a path begins with /, and has no query, {variable} or / at its end; write it as in path is /api/*");
    }
    if (source.equals(Extractor.HOST) && !value.matches("[^/\\s]++")) {
      throw new IllegalArgumentException("write only the name of a host, and commas between names");
    }
    String canonical = source.canonical(value);
    String own = VARIABLE.matcher(written).replaceAll("");
    if (written.contains("${") && !own.contains("*")) {
      return new Condition.Secret(canonical);
    }
    if (stars(value) > stars(own)) {
      throw new IllegalArgumentException("a variable that holds a star cannot stand in a pattern");
    }
    return new Condition.Wildcard(canonical);
  }

  private static long stars(String text) {
    return text.chars().filter(c -> c == '*').count();
  }

  private String expand(String text) {
    return Values.expand(text, section.deployment);
  }

  /// Fills in a text's variables, and parses it. With any, a fault has only the general `advice`.
  private <T> T parse(String written, Function<String, T> parser, String advice) {
    String text = expand(written);
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw written.contains("${")
          ? new IllegalArgumentException("check the variable too; " + advice)
          : e;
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
