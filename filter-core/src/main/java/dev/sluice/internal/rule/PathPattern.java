package dev.sluice.internal.rule;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for paths: {@code /login}, {@code /api/*}, {@code /users/{id}} or {@code *.css}. A star
 * within a segment, as in {@code /sitemap*.xml}, stays within it.
 *
 * @param segments the fixed part; one in braces matches any one segment, and one with a star is a
 *     {@link Glob}
 * @param open whether anything may follow the segments
 * @param extension the ending, with its dot, of a pattern such as {@code *.css}
 */
public record PathPattern(List<String> segments, boolean open, @Nullable String extension) {
  public static final PathPattern ALL = new PathPattern(List.of(), true, null);

  private static final int MAX_SEGMENTS = 64;
  private static final Pattern VARIABLE = Pattern.compile("\\{[\\w.-]++}");
  private static final Pattern EXTENSION = Pattern.compile("\\*\\.[\\w.-]{1,32}");
  private static final Pattern MISSING_COMMA = Pattern.compile("[\\s|][/*]");

  /**
   * Reads a pattern.
   *
   * @throws IllegalArgumentException with what to write instead
   */
  public static PathPattern parse(String text) {
    if (text.equals("*") || text.equals("**")) {
      return ALL;
    }
    if (EXTENSION.matcher(text).matches()) {
      return new PathPattern(List.of(), false, text.substring(1));
    }
    if (text.matches("[A-Z]++\\s++/.*")) {
      throw fault(text, "write only the path here, and the method as in methods = POST");
    }
    if (MISSING_COMMA.matcher(text).find()) {
      throw fault(text, "put a comma between patterns");
    }
    if (!text.startsWith("/")) {
      throw fault(
          text,
          "a pattern is a path below the context path, such as /login or /api/*, or an ending, such as *.css");
    }
    if (text.chars().anyMatch(c -> "?;#\\".indexOf(c) >= 0)) {
      throw fault(
          text,
          "rules see only the path; leave out ?, ;, # and \\, and put commas between patterns");
    }
    if (text.length() > 1 && text.endsWith("/")) {
      String bare = Paths.tidy(text);
      throw fault(
          text,
          bare.endsWith("*") || bare.equals("/")
              ? "did you mean " + bare + "?"
              : "did you mean "
                  + bare
                  + "/*, with all that is below it? For the one path, write "
                  + bare);
    }
    // Text copied from a Mac's file names has its accents apart; a browser sends them composed.
    List<String> written = Paths.segments(Normalizer.normalize(text, Normalizer.Form.NFC));
    boolean open = !written.isEmpty() && written.get(written.size() - 1).matches("\\*\\*?");
    if (written.size() > MAX_SEGMENTS) {
      throw fault(text, "a pattern has at most " + MAX_SEGMENTS + " segments");
    }
    List<String> segments = new ArrayList<>();
    for (String segment : written.subList(0, written.size() - (open ? 1 : 0))) {
      segments.add(segment(segment, text));
    }
    return new PathPattern(List.copyOf(segments), open, null);
  }

  private static String segment(String written, String pattern) {
    if (isVariable(written)) {
      return written;
    }
    String segment = Paths.fromRaw(written).substring(1);
    if (written.startsWith(":")) {
      throw fault(pattern, "write a variable as {" + written.substring(1) + "}, or a colon as %3A");
    }
    if (segment.contains("{") || segment.contains("}")) {
      throw fault(pattern, "a variable is a whole segment with no expression, as in /users/{id}");
    }
    if (written.contains("**")) {
      throw fault(
          pattern,
          "** stands only at the end, as in /api/**; elsewhere * stays within one segment");
    }
    if (segment.contains("*") && !written.contains("*")) {
      throw fault(pattern, "a star cannot be escaped; write *, which matches a star too");
    }
    if (isRegularExpression(written)) {
      throw fault(
          pattern, "a pattern is no regular expression; write * alone for any text, as in /api/*");
    }
    if (segment.equals(".") || segment.equals("..")) {
      throw fault(pattern, "write the path without . or ..");
    }
    return segment;
  }

  private static boolean isRegularExpression(String segment) {
    return segment.equals(".*")
        || segment.equals(".+")
        || Stream.of(".*)", ".+)", ".*$", "]*", "]+").anyMatch(segment::contains);
  }

  static boolean isVariable(String segment) {
    return VARIABLE.matcher(segment).matches();
  }

  /** A path that this pattern matches. */
  public String example() {
    return extension != null
        ? "/x" + extension
        : Paths.tidy(String.join("/", segments) + (open ? "/x" : ""));
  }

  private static IllegalArgumentException fault(String pattern, String advice) {
    return new IllegalArgumentException("in \"" + pattern + "\": " + advice);
  }

  @Override
  public String toString() {
    if (extension != null) {
      return "*" + extension;
    }
    return "/" + String.join("/", segments) + (!open ? "" : segments.isEmpty() ? "*" : "/*");
  }
}
