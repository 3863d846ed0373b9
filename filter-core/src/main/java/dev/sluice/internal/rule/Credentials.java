package dev.sluice.internal.rule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Reads `Authorization` headers, which have many spellings of the same credentials.
final class Credentials {
  // Stored counts are under the spelling that clients really send.
  private static final List<String> SCHEMES =
      List.of(
          "Bearer",
          "Basic",
          "ApiKey",
          "Api-Key",
          "JWT",
          "DPoP",
          "OAuth",
          "NTLM",
          "HMAC",
          "AWS4-HMAC-SHA256");

  private Credentials() {}

  static boolean isHeader(String name) {
    return name.equalsIgnoreCase("Authorization") || name.equalsIgnoreCase("Proxy-Authorization");
  }

  /// The one spelling: a scheme ignores case, and any white space may follow it (RFC 9110, 11).
  static String canonical(String value) {
    int end = 0;
    while (end < value.length() && value.charAt(end) > ' ') {
      end++;
    }
    if (end == 0 || end == value.length()) {
      return value;
    }
    String scheme = spelling(value.substring(0, end));
    boolean clean =
        value.startsWith(scheme)
            && value.charAt(end) == ' '
            && end + 1 < value.length()
            && value.charAt(end + 1) > ' ';
    return clean ? value : scheme + " " + value.substring(end).strip();
  }

  /// The name in Basic credentials. Servers pass over stray characters in them, and so does this.
  static @Nullable String basicUser(@Nullable String header) {
    String value = header == null ? "" : header.strip();
    if (!value.regionMatches(true, 0, "Basic", 0, 5)) {
      return null;
    }
    byte[] digits = new byte[value.length()];
    int count = 0;
    for (int at = 5; at < value.length() && value.charAt(at) != '='; at++) {
      char c = value.charAt(at);
      if (c < 0x80 && (Character.isLetterOrDigit(c) || c == '+' || c == '/')) {
        digits[count++] = (byte) c;
      }
    }
    byte[] both =
        Base64.getDecoder().decode(Arrays.copyOf(digits, count - (count % 4 == 1 ? 1 : 0)));
    int colon = 0;
    while (colon < both.length && both[colon] != ':') {
      colon++;
    }
    return TypedNames.decode(Arrays.copyOf(both, colon), ISO_8859_1);
  }

  private static String spelling(String scheme) {
    for (String usual : SCHEMES) {
      if (usual.equalsIgnoreCase(scheme)) {
        return usual;
      }
    }
    return scheme.substring(0, 1).toUpperCase(Locale.ROOT)
        + scheme.substring(1).toLowerCase(Locale.ROOT);
  }
}
