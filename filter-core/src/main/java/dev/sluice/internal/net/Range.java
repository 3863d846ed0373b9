package dev.sluice.internal.net;

/// The addresses that share the first `bits` of 128 with the lowest: a CIDR range. Two ranges are
/// either apart, or one holds the other.
record Range(long high, long low, int bits) implements RangeTree {
  static Range of(Address address, int bits) {
    Address first = address.first(bits);
    return new Range(first.high(), first.low(), bits);
  }

  /// Reads an address, or an address and a prefix length.
  static Range parse(String text) {
    int slash = text.indexOf('/');
    String literal = slash < 0 ? text : text.substring(0, slash);
    Address address = Address.parse(literal);
    if (address == null) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is no address; write addresses, CIDR ranges such as 10.0.0.0/8, or private (host names are never looked up)");
    }
    if (slash < 0) {
      return of(address, 128);
    }
    int width = literal.indexOf(':') == literal.lastIndexOf(':') ? 32 : 128;
    String prefix = text.substring(slash + 1).strip();
    if (!prefix.matches("\\d{1,3}") || Integer.parseInt(prefix) > width) {
      throw new IllegalArgumentException(
          "in \"" + text + "\", write a prefix length from 0 to " + width);
    }
    return of(address, 128 - width + Integer.parseInt(prefix));
  }

  Address first() {
    return new Address(high, low);
  }

  boolean contains(Address address) {
    return first().bitsSharedWith(address) >= bits;
  }
}
