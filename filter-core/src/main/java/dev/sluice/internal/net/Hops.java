package dev.sluice.internal.net;

import org.jspecify.annotations.Nullable;

/**
 * Walks one line of a forwarding header from the right. Proxies append, so nothing that a client
 * wrote on the left, an unclosed quote included, changes how their entries are read.
 */
final class Hops {
  private final String line;
  private final String header;
  private int end;

  Hops(String line, String header) {
    this.line = line;
    this.header = header;
    this.end = line.length();
  }

  /** Whether an entry is left. Empty elements of a list are none (RFC 9110, section 5.6.1). */
  boolean hasNext() {
    while (end > 0 && (line.charAt(end - 1) == ',' || line.charAt(end - 1) <= ' ')) {
      end--;
    }
    return end > 0;
  }

  /** The next entry's address, or null if it has none. */
  @Nullable Address next() {
    if (header.equalsIgnoreCase("Forwarded")) {
      return nextElement();
    }
    int to = end;
    end = line.lastIndexOf(',', to - 1);
    return header.equalsIgnoreCase("CloudFront-Viewer-Address")
        ? AddressSyntax.parseBeforePort(line, end + 1, to)
        : AddressSyntax.parse(line, end + 1, to);
  }

  private @Nullable Address nextElement() {
    Address address = null;
    int found = 0;
    do {
      int to = end;
      end = separatorBefore(to);
      String pair = line.substring(end + 1, to).strip();
      if (pair.regionMatches(true, 0, "for=", 0, 4)) {
        int quotes = pair.length() > 5 && pair.charAt(4) == '"' && pair.endsWith("\"") ? 1 : 0;
        address = AddressSyntax.parse(pair, 4 + quotes, pair.length() - quotes);
        found++;
      }
    } while (end >= 0 && line.charAt(end) == ';');
    return found == 1 ? address : null;
  }

  /** The last comma or semicolon before {@code to} that is outside quotes, or -1. */
  private int separatorBefore(int to) {
    boolean quoted = false;
    for (int at = to - 1; at >= 0; at--) {
      char c = line.charAt(at);
      if (c == '"') {
        // Seen from the right, an opening quote follows "=", and one inside follows a backslash.
        quoted = !quoted || (at > 0 && line.charAt(at - 1) == '\\');
      } else if (!quoted && (c == ',' || c == ';')) {
        return at;
      }
    }
    return -1;
  }
}
