package dev.sluice.internal.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Locale;

/// Reads the names that people type into a login.
public final class TypedNames {
  private static final char UNDECODED = '\uFFFD';

  private TypedNames() {}

  /// One spelling for all cases and Unicode forms.
  static String fold(String name) {
    String plain = Normalizer.normalize(name, Normalizer.Form.NFKC);
    return plain
        .toLowerCase(Locale.ROOT)
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT)
        .replace("i\u0307", "i")
        .strip();
  }

  /// Decodes a name. The client states the charset and the application may overrule it, so bytes
  /// that are UTF-8 count as that: otherwise each charset would give one name a fresh allowance.
  public static String decode(byte[] bytes, Charset stated) {
    String utf8 = new String(bytes, UTF_8);
    if (utf8.indexOf(UNDECODED) >= 0) {
      return new String(bytes, stated);
    }
    if (utf8.length() == bytes.length && !utf8.equals(new String(bytes, stated))) {
      throw new UnreadableRequest(415, "Send the form as UTF-8.");
    }
    return utf8;
  }
}
