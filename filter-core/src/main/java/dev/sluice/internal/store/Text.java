package dev.sluice.internal.store;

import java.util.HexFormat;

/** Makes text from outside safe to keep or to show. */
public final class Text {
  private Text() {}

  /** Cuts text to a length, and escapes whatever could end or disguise a log line. */
  public static String printable(String text, int maxLength) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), maxLength); i++) {
      char c = text.charAt(i);
      if ((c >= ' ' && c <= '~') || Character.isLetterOrDigit(c)) {
        out.append(c);
      } else {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return text.length() > maxLength ? out + "..." : out.toString();
  }
}
