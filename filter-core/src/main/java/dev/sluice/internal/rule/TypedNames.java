package dev.sluice.internal.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/// Reads the names that people type into a login.
public final class TypedNames {
  private static final char UNDECODED = '\uFFFD';
  private static final Pattern SHAPELESS = Pattern.compile("[\\p{Cc}\\p{Cf}]++");
  private static final Pattern PILE_OF_ACCENTS =
      Pattern.compile("([\\p{M}\\uFF9E\\uFF9F]{30})[\\p{M}\\uFF9E\\uFF9F]++");

  private TypedNames() {}

  /// One spelling for all cases and Unicode forms. It drops characters with no shape, as logins do
  /// that trim a name or compare it in a database.
  static String fold(String name) {
    if (isPrintableAscii(name)) {
      return name.toLowerCase(Locale.ROOT);
    }
    // The JDK takes quadratic time to sort a pile of accents, or to change a whole text's case.
    String visible = SHAPELESS.matcher(name).replaceAll("");
    String tame = PILE_OF_ACCENTS.matcher(visible).replaceAll("$1");
    StringBuilder folded = new StringBuilder();
    Normalizer.normalize(tame, Normalizer.Form.NFKD)
        .codePoints()
        .forEach(c -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
    return folded.toString().replace("ß", "ss").replace("i\u0307", "i").strip();
  }

  private static boolean isPrintableAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  /// Decodes a name. The client states the charset and the application may overrule it, so bytes
  /// that are UTF-8 count as that: otherwise each charset would give one name a fresh allowance.
  public static String decode(byte[] bytes, Charset stated) {
    String utf8 = new String(bytes, UTF_8);
    if (utf8.indexOf(UNDECODED) >= 0) {
      return new String(bytes, stated);
    }
    if (utf8.length() == bytes.length && !utf8.equals(new String(bytes, stated))) {
      throw new UnreadableRequest(415, "Send the form as UTF-8.", false);
    }
    return utf8;
  }
}
