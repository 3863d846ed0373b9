package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The backslash escapes that servers write in their logs.
final class Escapes {
  private static final Pattern ESCAPE =
      Pattern.compile("(?:\\\\x\\p{XDigit}{2})++|\\\\u\\p{XDigit}{4}|\\\\[\\\\\"nrt]");

  private Escapes() {}

  static String undo(String text) {
    return text.indexOf('\\') < 0
        ? text
        : ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(meaning(found)));
  }

  private static String meaning(MatchResult found) {
    String escape = found.group();
    return switch (escape.charAt(1)) {
      case 'x' -> new String(HexFormat.of().withPrefix("\\x").parseHex(escape), UTF_8);
      case 'u' -> Character.toString(HexFormat.fromHexDigits(escape, 2, 6));
      default -> escape.translateEscapes();
    };
  }
}
