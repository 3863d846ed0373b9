package dev.sluice.internal.net;

import dev.sluice.spi.Key;

/** The addresses that count as one client: an IPv4 address, or an IPv6 network. */
record Network(long high, long low, int prefix) implements Key.Bits {
  // 64:ff9b::/96, in which a translator gives each IPv4 client an address.
  private static final long NAT64 = 0x0064_ff9b_0000_0000L;

  static Network of(Address address, int ipv6Prefix) {
    boolean translated = address.high() == NAT64 && address.low() >>> 32 == 0;
    int prefix = address.isIpv4() || translated ? 128 : ipv6Prefix;
    Address first = address.first(prefix);
    return new Network(first.high(), first.low(), prefix);
  }

  @Override
  public String toString() {
    return new Address(high, low) + (prefix == 128 ? "" : "/" + prefix);
  }
}
