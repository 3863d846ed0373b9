package dev.sluice.internal.config;

import dev.sluice.spi.Deployment;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a value as typed into the value meant. */
final class Values {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.-]++)(?::([^${}]*+))?}");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#[^\\r\\n]*+");
  private static final Pattern ODD_SPACE = Pattern.compile("\\h");
  private static final Pattern BRACKETED = Pattern.compile("\\[[^\\[\\]]*+]");

  // Word processors curl quotes, each language in its own way.
  private static final Pattern QUOTED =
      Pattern.compile("[\"“”„«»][^\"“”„«»]*+.|['‘’‚][^'‘’‚]*+.|`[^`]*+`");

  private static final Pattern INVISIBLE =
      Pattern.compile("[\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cc}\\uFE00-\\uFE0F&&[^\\s]]");

  // What another reader of properties, such as Spring's, leaves of C:\conf\sluice.properties.
  private static final Pattern LOST_BACKSLASHES =
      Pattern.compile("(?:^|file[:=])[A-Za-z]:[^:/\\\\&.]++\\.[a-z]++(?:$|&)");

  private Values() {}

  /**
   * The value that was meant: cleaned, and with its variables filled in.
   *
   * @throws IllegalArgumentException if it holds what its writer cannot see, or cannot have meant
   */
  static String meant(String typed, Deployment deployment) {
    if (LOST_BACKSLASHES.matcher(typed).find()) {
      throw new IllegalArgumentException(
          "the path has lost its backslashes, as it does in a properties file; write / for each");
    }
    return expand(visible(clean(typed)), deployment);
  }

  /** Refuses characters that have no shape, which come along with text that is pasted. */
  static String visible(String text) {
    Matcher invisible = INVISIBLE.matcher(text);
    if (invisible.find()) {
      int c = invisible.group().codePointAt(0);
      throw new IllegalArgumentException(
          "there is an invisible character here, U+%04X %s; delete it, or type the line anew"
              .formatted(c, Character.getName(c)));
    }
    return text;
  }

  /**
   * Drops what no value can mean: a trailing comment, odd spaces, brackets round a list, and quotes
   * round it all or round each of its items.
   */
  static String clean(String value) {
    String text = uncommented(plainSpaces(value));
    if (BRACKETED.matcher(text).matches()) {
      text = text.substring(1, text.length() - 1).strip();
    }
    List<String> items = Stream.of(text.split(",")).map(String::strip).toList();
    return items.stream().allMatch(QUOTED.asMatchPredicate()) && !items.isEmpty()
        ? items.stream().map(Values::unquoted).collect(Collectors.joining(", "))
        : unquoted(text);
  }

  static String unquoted(String text) {
    return QUOTED.matcher(text).matches() ? text.substring(1, text.length() - 1).strip() : text;
  }

  static String uncommented(String text) {
    return COMMENT.matcher(text).replaceAll("").strip();
  }

  static String plainSpaces(String text) {
    return ODD_SPACE.matcher(text).replaceAll(" ").strip();
  }

  /** Fills in {@code ${NAME}} and {@code ${NAME:default}}. */
  static String expand(String value, Deployment deployment) {
    if (VARIABLE.matcher(value).replaceAll("").contains("${")) {
      throw new IllegalArgumentException("write a variable as ${NAME} or ${NAME:default}");
    }
    return VARIABLE
        .matcher(value)
        .replaceAll(
            found -> Matcher.quoteReplacement(lookUp(found.group(1), found.group(2), deployment)))
        .strip();
  }

  private static String lookUp(String name, @Nullable String fallback, Deployment deployment) {
    String value = deployment.variable(name);
    if (value != null && (fallback == null || !value.isBlank())) {
      return value;
    }
    if (fallback == null) {
      throw new IllegalArgumentException(
          "no system property or environment variable is named "
              + name
              + "; set it, or write ${"
              + name
              + ":default}");
    }
    return fallback;
  }
}
