package dev.sluice.internal.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Brings every spelling of a path to the one that rules see. */
public final class Paths {

  private Paths() {}

  /** Drops doubled and trailing slashes from a path that the container has decoded. */
  public static String tidy(String path) {
    if (path.startsWith("/")
        && !path.contains("//")
        && (path.length() == 1 || !path.endsWith("/"))) {
      return path;
    }
    return rebuild(path, UnaryOperator.identity());
  }

  /** Also drops {@code ;parameters} and decodes once. An encoded slash stays within its segment. */
  public static String fromRaw(String path) {
    if (path.indexOf('%') < 0 && path.indexOf(';') < 0) {
      return tidy(path);
    }
    return rebuild(
        path, segment -> decode(before(';', segment).replace("+", "%2B")).replace("/", "%2F"));
  }

  /** Decodes a query's name or value. Text that is not well encoded stands for itself. */
  public static String decode(String text) {
    // Asked beforehand, because a query can hold thousands of pairs, and an exception is dear.
    return isWellEncoded(text) ? URLDecoder.decode(text, UTF_8) : text;
  }

  /** Whether two hex digits follow each percent sign. */
  public static boolean isWellEncoded(String text) {
    for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', at + 1)) {
      if (at + 2 >= text.length()
          || !HexFormat.isHexDigit(text.charAt(at + 1))
          || !HexFormat.isHexDigit(text.charAt(at + 2))) {
        return false;
      }
    }
    return true;
  }

  /** Resolves the {@code .} and {@code ..} of a tidy path, as a container does before it routes. */
  public static String withoutDots(String path) {
    if (!path.contains("/.")) {
      return path;
    }
    Deque<String> kept = new ArrayDeque<>();
    for (String segment : segments(path)) {
      if (segment.equals("..")) {
        kept.pollLast();
      } else if (!segment.equals(".")) {
        kept.add(segment);
      }
    }
    return "/" + String.join("/", kept);
  }

  static List<String> segments(String path) {
    return Arrays.stream(path.split("/", -1)).filter(segment -> !segment.isEmpty()).toList();
  }

  private static String rebuild(String path, UnaryOperator<String> change) {
    return segments(path).stream()
        .map(change)
        .filter(segment -> !segment.isEmpty())
        .collect(Collectors.joining("/", "/", ""));
  }

  private static String before(char end, String text) {
    int at = text.indexOf(end);
    return at < 0 ? text : text.substring(0, at);
  }
}
