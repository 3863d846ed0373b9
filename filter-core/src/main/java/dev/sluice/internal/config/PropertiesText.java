package dev.sluice.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PropertyResourceBundle;
import java.util.regex.Pattern;

/**
 * Reads a properties file, and keeps each setting's line so that faults and repeats can be named.
 * The JDK does the decoding and unescaping: UTF-8, or else ISO-8859-1.
 */
final class PropertiesText {
  private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);
  private static final Pattern NAMED =
      Pattern.compile("[^=]*+=.*+|[\\w.-]++\\s*+:\\s.*+", Pattern.DOTALL);
  private static final Pattern VERBATIM = Pattern.compile("(?:sluice\\.)?refusal\\.body");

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
    List<String> lines =
        text.lines().map(line -> INDENT.matcher(line).replaceFirst("").strip()).toList();
    for (int at = 0; at < lines.size(); at++) {
      if (!isBlankOrComment(lines.get(at))) {
        String source = file + ", line " + (at + 1);
        StringBuilder entry = new StringBuilder();
        at = gather(lines, at, entry);
        // At the very end of its input, the JDK takes an ISO-8859-1 letter for cut-off UTF-8.
        entry.append('\n');
        try {
          PropertyResourceBundle one =
              new PropertyResourceBundle(
                  new ByteArrayInputStream(entry.toString().getBytes(ISO_8859_1)));
          one.keySet()
              .forEach(name -> settings.add(new Setting(source, name, one.getString(name))));
        } catch (IOException | IllegalArgumentException e) {
          faults.add(source, "a backslash starts an escape here; write \\\\ for a backslash");
        }
      }
    }
    return settings;
  }

  /** Joins a line with those that continue it, after a backslash or a comma. Returns the last. */
  private static int gather(List<String> lines, int first, StringBuilder entry) {
    boolean verbatim = VERBATIM.matcher(Words.fold(lines.get(first))).lookingAt();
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
