package dev.sluice.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PropertyResourceBundle;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a properties file, and keeps each setting's line so that faults and repeats can be named.
 * The JDK does the decoding and unescaping: UTF-8, or else ISO-8859-1.
 */
final class PropertiesText {
  private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
  private static final Pattern NAMED =
      Pattern.compile("[^=]*+=.*+|[\\w.-]++\\s*+:\\s.*+", Pattern.DOTALL);
  private static final Pattern VERBATIM =
      Pattern.compile("(?:sluice\\.)?(?:rule\\.[^.=:]++\\.)?refusal\\.body");
  private static final Pattern YAML_PARENT = Pattern.compile("[\\w.-]++:(?:\\s++[|>][+-]?)?");

  // What Properties.store writes, and quotes. Only a text has a use for line ends and tabs.
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:[\\\\:=#!\"',/\\s]|u\\p{XDigit}{4})");
  private static final Pattern ESCAPE_IN_TEXT = Pattern.compile(ESCAPE + "|\\\\[tnrf{}]");

  // Control codes in ISO-8859-1, where Windows-1252 has the euro sign, dashes and curly quotes.
  private static final Pattern GARBLED = Pattern.compile("[\\x80-\\x9F\\uFFFD]");

  // Text copied from a web page is indented with no-break spaces, here in either encoding.
  private static final Pattern INDENT = Pattern.compile("^(?:\\s|\\xC2?\\xA0)++");

  private PropertiesText() {}

  static List<Setting> parse(byte[] bytes, String file, Faults faults) {
    // One char for each byte: enough to find the lines, and it gives the same bytes back.
    String text = new String(bytes, ISO_8859_1).replace(BYTE_ORDER_MARK, "");
    if (text.indexOf('\0') >= 0) {
      faults.add(file, "the file is UTF-16, or no text at all; save it as UTF-8");
      return List.of();
    }
    List<Setting> settings = new ArrayList<>();
    List<String> indented = text.lines().toList();
    List<String> lines =
        indented.stream().map(line -> INDENT.matcher(line).replaceFirst("").strip()).toList();
    for (int at = 0; at < lines.size(); at++) {
      if (isBlankOrComment(lines.get(at))) {
        continue;
      }
      String source = file + ", line " + (at + 1);
      String format = otherFormat(indented, lines, at);
      if (format != null) {
        // Read on, and each line would be a fault that hides this one.
        faults.add(
            source,
            "this is "
                + format
                + ", but Sluice reads a properties file; write each setting on a line with its whole name, as in rule.api.limit = 5/min");
        return List.of();
      }
      StringBuilder entry = new StringBuilder();
      at = gather(lines, at, entry);
      try {
        settings.addAll(read(entry.toString(), source));
      } catch (IOException | IllegalArgumentException e) {
        faults.add(source, String.valueOf(e.getMessage()));
      }
    }
    return settings;
  }

  private static List<Setting> read(String entry, String source) throws IOException {
    if (entry.startsWith("//") || entry.startsWith(";")) {
      throw new IllegalArgumentException("start a comment with #");
    }
    // The JDK would drop the backslashes of a Windows path, and make a tab of the one in C:\temp.
    if ((isVerbatim(entry) ? ESCAPE_IN_TEXT : ESCAPE)
        .matcher(entry)
        .replaceAll("")
        .contains("\\")) {
      throw new IllegalArgumentException(
          "a backslash starts an escape here; write \\\\ for a backslash, or / in a path");
    }
    // At the very end of its input, the JDK takes an ISO-8859-1 letter for cut-off UTF-8.
    PropertyResourceBundle one =
        new PropertyResourceBundle(new ByteArrayInputStream((entry + "\n").getBytes(ISO_8859_1)));
    List<Setting> read =
        one.keySet().stream().map(name -> new Setting(source, name, one.getString(name))).toList();
    if (read.stream().anyMatch(s -> GARBLED.matcher(s.name() + s.value()).find())) {
      throw new IllegalArgumentException(
          "a character here was saved in another encoding, such as Windows-1252; save the file as UTF-8");
    }
    return read;
  }

  /**
   * The format that the line which starts an entry belongs to, if it is not a properties file's.
   */
  private static @Nullable String otherFormat(List<String> indented, List<String> lines, int at) {
    String line = Values.uncommented(lines.get(at));
    if (line.equals("---") || line.startsWith("- ")) {
      return "YAML";
    }
    if (YAML_PARENT.matcher(line).matches()) {
      int next = at + 1;
      while (next < lines.size() && isBlankOrComment(lines.get(next))) {
        next++;
      }
      boolean hasChild =
          next < lines.size()
              && indented.get(next).indexOf(lines.get(next))
                  > indented.get(at).indexOf(lines.get(at));
      return hasChild ? "YAML" : null;
    }
    return switch (lines.get(at).charAt(0)) {
      case '{' -> "JSON";
      case '<' -> "XML";
      case '[' -> line.endsWith("]") && !line.contains(":") ? "an INI or TOML section" : null;
      default -> null;
    };
  }

  private static boolean isVerbatim(String entry) {
    return VERBATIM.matcher(Words.fold(entry)).lookingAt();
  }

  /** Joins a line with those that continue it, after a backslash or a comma. Returns the last. */
  private static int gather(List<String> lines, int first, StringBuilder entry) {
    boolean verbatim = isVerbatim(lines.get(first));
    int at = first;
    while (true) {
      // Left until after the joining, a comment would take the lines behind it along.
      String line = verbatim ? lines.get(at) : Values.uncommented(lines.get(at));
      boolean backslash = endsInEscape(line);
      entry.append(line, 0, line.length() - (backslash ? 1 : 0));
      int next = at + 1;
      while (next < lines.size() && lines.get(next).startsWith("#")) {
        next++;
      }
      if (next == lines.size() || lines.get(next).isEmpty()) {
        return at;
      }
      if (!backslash
          && (!line.endsWith(",")
              || NAMED.matcher(Values.uncommented(lines.get(next))).matches())) {
        return at;
      }
      at = next;
    }
  }

  private static boolean endsInEscape(String line) {
    int start = line.length();
    while (start > 0 && line.charAt(start - 1) == '\\') {
      start--;
    }
    return (line.length() - start) % 2 == 1;
  }

  private static boolean isBlankOrComment(String line) {
    return line.isEmpty() || line.startsWith("#") || line.startsWith("!");
  }
}
