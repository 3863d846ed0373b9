package dev.sluice.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the small parts of values: lists, keywords and numbers. Faults say what to write. */
final class Words {
  private static final Pattern LIST_SEPARATOR = Pattern.compile("[,\\n\\r]");
  private static final Pattern IGNORED = Pattern.compile("[-_\\s]");
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]{1,128}");
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,13}+)\\s*+(?:([kmg])i?)?b?");
  private static final int LONGEST_NAME = 64;

  private Words() {}

  /** A name or keyword with its spelling removed: no case, hyphen, underscore or space. */
  static String fold(String word) {
    return IGNORED.matcher(word).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** The items of a list, which may wrap over lines and end in a comma. */
  static List<String> list(String text) {
    return LIST_SEPARATOR
        .splitAsStream(text)
        .map(item -> Values.unquoted(item.strip()))
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** The same, where {@code none} is the empty list. */
  static List<String> listOrNone(String text) {
    List<String> items = list(text);
    return items.size() == 1 && items.get(0).equalsIgnoreCase("none") ? List.of() : items;
  }

  /** The keyword that the text spells. */
  static String keyword(String text, String... keywords) {
    for (String keyword : keywords) {
      if (fold(keyword).equals(fold(text))) {
        return keyword;
      }
    }
    throw new IllegalArgumentException(
        didYouMean(text, List.of(keywords)) + "write one of " + String.join(", ", keywords));
  }

  /** The constant that the text spells. */
  static <E extends Enum<E>> E constant(String text, List<E> choices) {
    List<String> names = choices.stream().map(Words::spell).toList();
    return choices.get(names.indexOf(keyword(text, names.toArray(String[]::new))));
  }

  static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
    return text -> constant(text, List.of(type.getEnumConstants()));
  }

  static String spell(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static boolean flag(String text) {
    return Set.of("true", "yes", "on")
        .contains(keyword(text, "true", "false", "yes", "no", "on", "off"));
  }

  static int number(String text, int least, int most) {
    if (!text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw new IllegalArgumentException("write a whole number from " + least + " to " + most);
    }
    return Integer.parseInt(text);
  }

  static long bytes(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new IllegalArgumentException("write a whole number of KB, MB or GB, as in 128MB");
    }
    int shift =
        size.group(2) == null
            ? 0
            : 10 * (1 + "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
    return Math.min(Long.parseLong(size.group(1)), Long.MAX_VALUE >> shift) << shift;
  }

  /** The name of a header or cookie. */
  static String token(String text) {
    if (!TOKEN.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is no header or cookie name; write one name, as in X-Api-Key");
    }
    return text;
  }

  /** Returns "did you mean x? " for the nearest of some names, or nothing if none is near. */
  static String didYouMean(String text, Collection<String> names) {
    String typed = fold(text);
    if (typed.length() > LONGEST_NAME) {
      return "";
    }
    return names.stream()
        .min(Comparator.comparingInt(name -> distance(typed, fold(name))))
        .filter(name -> distance(typed, fold(name)) <= Math.max(2, typed.length() / 3))
        .map(name -> "did you mean " + name + "? ")
        .orElse("");
  }

  /** The fewest single-letter edits between two words. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
