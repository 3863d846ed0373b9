package dev.sluice.internal.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a value as typed into the value meant. */
final class Values {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.-]++)(?::([^${}]*+))?}");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#[^\\r\\n]*+");
  private static final Pattern ODD_SPACE = Pattern.compile("\\h");

  private Values() {}

  /** Drops what no value can mean: a trailing comment, quotes around it all, and odd spaces. */
  static String clean(String value) {
    String text = uncommented(plainSpaces(value));
    boolean quoted =
        text.length() > 1
            && "\"'".indexOf(text.charAt(0)) >= 0
            && text.indexOf(text.charAt(0), 1) == text.length() - 1;
    return quoted ? text.substring(1, text.length() - 1).strip() : text;
  }

  static String uncommented(String text) {
    return COMMENT.matcher(text).replaceAll("").strip();
  }

  static String plainSpaces(String text) {
    return ODD_SPACE.matcher(text).replaceAll(" ").strip();
  }

  /** Fills in {@code ${NAME}} and {@code ${NAME:default}}. */
  static String expand(String value) {
    if (VARIABLE.matcher(value).replaceAll("").contains("${")) {
      throw new IllegalArgumentException("write a variable as ${NAME} or ${NAME:default}");
    }
    return VARIABLE
        .matcher(value)
        .replaceAll(found -> Matcher.quoteReplacement(lookUp(found.group(1), found.group(2))))
        .strip();
  }

  private static String lookUp(String name, @Nullable String fallback) {
    String value = System.getProperty(name, System.getenv(name));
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
