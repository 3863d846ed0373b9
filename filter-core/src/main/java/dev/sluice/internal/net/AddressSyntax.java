package dev.sluice.internal.net;

import org.jspecify.annotations.Nullable;

/**
 * Reads address literals strictly. The JDK asks DNS about what it cannot read, and libraries take
 * spellings, such as {@code 010.1.1.1}, that others read as a different address.
 */
final class AddressSyntax {
  private static final byte[] HEX = hexDigits();

  private AddressSyntax() {}

  /** Reads {@code text[from, to)}, in time linear in that length. */
  static @Nullable Address parse(String text, int from, int to) {
    return parse(text, from, to, true);
  }

  static @Nullable Address parse(String text, int from, int to, boolean portAllowed) {
    while (from < to && text.charAt(from) <= ' ') {
      from++;
    }
    while (from < to && text.charAt(to - 1) <= ' ') {
      to--;
    }
    if (from >= to) {
      return null;
    }
    if (text.charAt(from) == '[') {
      int close = find(text, ']', from, to);
      boolean closed =
          close < to && (portAllowed ? isPortOrEnd(text, close + 1, to) : close + 1 == to);
      return closed ? ipv6(text, from + 1, close) : null;
    }
    long ipv4 = ipv4(text, from, to, portAllowed);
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
      for (int i = 0; i < 3 && at < to && isDigit(text.charAt(at)); i++) {
        value = value * 10 + text.charAt(at++) - '0';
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
    long value = 0;
    int start = to - from >= 2 && text.startsWith("::", from) ? from + 1 : from;
    int at = start;
    for (; at < to; at++) {
      char c = text.charAt(at);
      int digit = c < HEX.length ? HEX[c] : -1;
      if (digit >= 0) {
        value = (value << 4) | digit;
        continue;
      } else if (c != ':') {
        break;
      } else if (at > start && at <= start + 4) {
        high = (high << 16) | (low >>> 48);
        low = (low << 16) | value;
        groups++;
      } else if (at == start && at > from && head < 0) {
        head = groups;
        headHigh = high;
        headLow = low;
        high = 0;
        low = 0;
      } else {
        return null;
      }
      value = 0;
      start = at + 1;
    }
    // A zone may follow.
    to = at < to ? find(text, '%', at, to) : to;
    // What follows the last colon: an IPv4 address, a group, or nothing after "::".
    int width = at < to ? 32 : start < to ? 16 : 0;
    value = width == 32 ? ipv4(text, start, to, false) : to > start + 4 ? -1 : value;
    if (value < 0 || (width == 0 && head != groups)) {
      return null;
    }
    high = width == 0 ? high : (high << width) | (low >>> (64 - width));
    low = (low << width) | value;
    groups += width / 16;
    if (head < 0 ? groups != 8 : groups > 7) {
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

  /** Where a character stands, or {@code to}. */
  private static int find(String text, char wanted, int from, int to) {
    int at = text.indexOf(wanted, from, to);
    return at < 0 ? to : at;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static byte[] hexDigits() {
    byte[] digits = new byte[256];
    for (int c = 0; c < digits.length; c++) {
      digits[c] = (byte) Character.digit(c, 16);
    }
    return digits;
  }
}
