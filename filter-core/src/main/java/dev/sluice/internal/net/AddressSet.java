package dev.sluice.internal.net;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Addresses and ranges, compared by value. The two families are kept apart, so that no IPv6 range
 * holds an IPv4 client, though {@code ::/0} spans the form in which {@link Address} keeps one.
 */
public final class AddressSet {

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

  private final List<List<Range>> families;
  private final int hash;
  private final @Nullable RangeTree ipv4;
  private final @Nullable RangeTree ipv6;

  private AddressSet(List<Range> ipv4, List<Range> ipv6) {
    this.families = List.of(ipv4, ipv6);
    this.hash = families.hashCode();
    this.ipv4 = RangeTree.of(ipv4);
    this.ipv6 = RangeTree.of(ipv6);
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
        ranges.add(Range.parse(text));
      }
    }
    ranges.sort(Comparator.comparing(Range::first).thenComparingInt(Range::bits));
    List<Range> ipv4 = new ArrayList<>();
    List<Range> ipv6 = new ArrayList<>();
    for (Range range : ranges) {
      List<Range> outermost = range.first().isIpv4() ? ipv4 : ipv6;
      if (outermost.isEmpty() || !outermost.getLast().contains(range.first())) {
        outermost.add(range);
      }
    }
    return new AddressSet(ipv4, ipv6);
  }

  public boolean isEmpty() {
    return ipv4 == null && ipv6 == null;
  }

  public boolean contains(Address address) {
    return RangeTree.contains(address.isIpv4() ? ipv4 : ipv6, address);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof AddressSet set && hash == set.hash && families.equals(set.families));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
