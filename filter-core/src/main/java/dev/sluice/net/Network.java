package dev.sluice.net;

import dev.sluice.store.Key;

/** The addresses that count as one client: an IPv4 address, or an IPv6 network. */
record Network(long high, long low, int prefix) implements Key.Bits {
  static Network of(Address address, int ipv6Prefix) {
    int prefix = address.isIpv4() ? 128 : ipv6Prefix;
    Address first = address.first(prefix);
    return new Network(first.high(), first.low(), prefix);
  }

  @Override
  public String toString() {
    return new Address(high, low) + (prefix == 128 ? "" : "/" + prefix);
  }
}
