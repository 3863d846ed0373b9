package dev.sluice.internal.net;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Addresses and ranges, merged and sorted so that a look-up is a binary search. */
public final class AddressSet {
  public static final AddressSet EMPTY = parse(List.of());

  private static final List<String> PRIVATE_RANGES =
      List.of(
          "10.0.0.0/8",
          "172.16.0.0/12",
          "192.168.0.0/16",
          "127.0.0.0/8",
          "169.254.0.0/16",
          "::1",
          "fc00::/7",
          "fe80::/10");

  static final AddressSet PRIVATE = parse(PRIVATE_RANGES);

  private record Range(Address first, Address last) {}

  // Halves with the sign bit flipped, so that they order as signed numbers. The high halves of the
  // first addresses decide most steps of a search, so they lie together.
  private final long[] highs;
  private final long[] lows;
  private final Address[] lasts;

  // The blocks that hold a range. Most addresses are in no such block, and need no search.
  private final BitSet blocks = new BitSet();

  private AddressSet(List<Range> ranges) {
    this.highs = ranges.stream().mapToLong(r -> r.first.high() ^ Long.MIN_VALUE).toArray();
    this.lows = ranges.stream().mapToLong(r -> r.first.low() ^ Long.MIN_VALUE).toArray();
    this.lasts = ranges.stream().map(Range::last).toArray(Address[]::new);
    ranges.forEach(range -> blocks.set(blockOf(range.first), blockOf(range.last) + 1));
  }

  /** Numbers the addresses by their first byte, in order: IPv4's 256 blocks lie within ::/8. */
  private static int blockOf(Address address) {
    if (address.isIpv4()) {
      return 1 + ((int) address.low() >>> 24);
    }
    boolean belowIpv4 = address.high() == 0 && address.low() >>> 48 == 0;
    return belowIpv4 ? 0 : 257 + (int) (address.high() >>> 56);
  }

  /**
   * Reads addresses, CIDR ranges and the word {@code private}.
   *
   * @throws IllegalArgumentException naming the first item that is none of these
   */
  public static AddressSet parse(List<String> items) {
    List<Range> ranges = new ArrayList<>();
    for (String item : items) {
      for (String text : item.equalsIgnoreCase("private") ? PRIVATE_RANGES : List.of(item)) {
        ranges.add(range(text));
      }
    }
    ranges.sort(
        Comparator.comparing(Range::first).thenComparing(Range::last, Comparator.reverseOrder()));
    // Two CIDR ranges are either apart or nested, so only the outermost need stay.
    List<Range> outermost = new ArrayList<>();
    for (Range range : ranges) {
      if (outermost.isEmpty()
          || range.first.compareTo(outermost.get(outermost.size() - 1).last) > 0) {
        outermost.add(range);
      }
    }
    return new AddressSet(outermost);
  }

  private static Range range(String text) {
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
      return new Range(address, address);
    }
    int width = literal.indexOf(':') == literal.lastIndexOf(':') ? 32 : 128;
    String prefix = text.substring(slash + 1).strip();
    if (!prefix.matches("\\d{1,3}") || Integer.parseInt(prefix) > width) {
      throw new IllegalArgumentException(
          "in \"" + text + "\", write a prefix length from 0 to " + width);
    }
    int bits = 128 - width + Integer.parseInt(prefix);
    return new Range(address.first(bits), address.last(bits));
  }

  public boolean isEmpty() {
    return lasts.length == 0;
  }

  @SuppressWarnings("ShortCircuitBoolean") // No step of the search can be predicted.
  public boolean contains(Address address) {
    if (!blocks.get(blockOf(address))) {
      return false;
    }
    long high = address.high() ^ Long.MIN_VALUE;
    long low = address.low() ^ Long.MIN_VALUE;
    // The last range that starts at or before the address.
    int found = -1;
    for (int left = highs.length + 1; left > 1; left -= left / 2) {
      int at = found + left / 2;
      found = highs[at] < high | (highs[at] == high & lows[at] <= low) ? at : found;
    }
    return found >= 0 && address.compareTo(lasts[found]) <= 0;
  }
}
