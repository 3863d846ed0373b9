package dev.sluice.internal.rule;

import java.util.List;
import java.util.Locale;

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
