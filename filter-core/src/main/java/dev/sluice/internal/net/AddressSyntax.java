package dev.sluice.internal.net;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads address literals strictly. The JDK asks DNS about what it cannot read, and libraries take
 * spellings, such as {@code 010.1.1.1}, that others read as a different address.
 */
final class AddressSyntax {
  private AddressSyntax() {}

  /** Reads {@code text[from, to)}, in time linear in that length. */
  static @Nullable Address parse(String text, int from, int to) {
    while (from < to && text.charAt(from) <= ' ') {
      from++;
    }
    while (from < to && text.charAt(to - 1) <= ' ') {
      to--;
    }
    if (from < to && text.charAt(from) == '[') {
      int close = find(text, ']', from, to);
      return close < to && isPortOrEnd(text, close + 1, to) ? ipv6(text, from + 1, close) : null;
    }
    long ipv4 = ipv4(text, from, to, true);
    return ipv4 >= 0 ? Address.ipv4(ipv4) : ipv6(text, from, to);
  }

  /** The same, where a port always follows, so that IPv6 comes without brackets. */
  static @Nullable Address parseBeforePort(String text, int from, int to) {
    int colon = to - 1;
    while (colon >= from && text.charAt(colon) != ':') {
      colon--;
    }
    return parse(text, from, colon < from ? to : colon);
  }

  /** Returns the 32 bits, or -1. */
  private static long ipv4(String text, int from, int to, boolean portAllowed) {
    long bits = 0;
    int at = from;
    for (int part = 0; part < 4; part++) {
      if (part > 0 && (at == to || text.charAt(at++) != '.')) {
        return -1;
      }
      int start = at;
      int value = 0;
      for (; at < to && at < start + 3 && isDigit(text.charAt(at)); at++) {
        value = value * 10 + text.charAt(at) - '0';
      }
      if (at == start || value > 255 || (at > start + 1 && text.charAt(start) == '0')) {
        return -1;
      }
      bits = (bits << 8) | value;
    }
    return at == to || (portAllowed && isPortOrEnd(text, at, to)) ? bits : -1;
  }

  private static @Nullable Address ipv6(String text, int from, int to) {
    long high = 0;
    long low = 0;
    // The groups before "::", once it has been met.
    long headHigh = 0;
    long headLow = 0;
    int head = -1;
    int groups = 0;
    int at = from;
    if (to - from >= 2 && text.startsWith("::", from)) {
      head = 0;
      at += 2;
    }
    while (at < to && groups < 8) {
      int start = at;
      long value = 0;
      for (int digit; at < to && at < start + 4 && (digit = hex(text.charAt(at))) >= 0; at++) {
        value = (value << 4) | digit;
      }
      if (at < to && text.charAt(at) != ':') {
        // A zone may follow the last group, or "::".
        to = find(text, '%', at, to);
        if (to == start && head == groups) {
          break;
        }
      }
      int width = 16;
      if (at < to && text.charAt(at) == '.') {
        value = ipv4(text, start, to, false);
        width = 32;
        at = to;
      }
      if (at == start || value < 0) {
        return null;
      }
      high = (high << width) | (low >>> (64 - width));
      low = (low << width) | value;
      groups += width / 16;
      if (at < to && (text.charAt(at++) != ':' || at == to)) {
        return null;
      }
      if (at < to && text.charAt(at) == ':' && head < 0) {
        at++;
        head = groups;
        headHigh = high;
        headLow = low;
        high = 0;
        low = 0;
      }
    }
    if (at < to || (head < 0 ? groups != 8 : groups > 7)) {
      return null;
    }
    for (int i = head; i >= 0 && i < 8; i++) {
      headHigh = (headHigh << 16) | (headLow >>> 48);
      headLow <<= 16;
    }
    return new Address(headHigh | high, headLow | low);
  }

  /** A port is digits or, in a {@code Forwarded} header, a made-up name after an underscore. */
  private static boolean isPortOrEnd(String text, int from, int to) {
    if (from == to) {
      return true;
    }
    if (text.charAt(from) != ':' || from + 1 == to) {
      return false;
    }
    int at = from + 1;
    while (at < to && isDigit(text.charAt(at))) {
      at++;
    }
    return (at == to && to - from <= 6) || text.charAt(from + 1) == '_';
  }

  /** Unlike {@code indexOf}, it stops at {@code to}, which keeps a long list linear. */
  private static int find(String text, char wanted, int from, int to) {
    int at = from;
    while (at < to && text.charAt(at) != wanted) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static int hex(char c) {
    return HexFormat.isHexDigit(c) ? HexFormat.fromHexDigit(c) : -1;
  }
}
