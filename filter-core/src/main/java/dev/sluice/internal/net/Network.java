package dev.sluice.internal.net;

import dev.sluice.spi.Key;

/**
 * The addresses that count as one client: those that share the first {@code prefix} of 128 bits.
 */
record Network(long high, long low, int prefix) implements Key.Bits {
  // 64:ff9b::/96, in which a translator gives each IPv4 client an address.
  private static final long NAT64 = 0x0064_ff9b_0000_0000L;

  private static final long TEREDO = 0x2001_0000L;
  private static final long SIX_TO_FOUR = 0x2002L;

  static Network of(Address address, int ipv4Prefix, int ipv6Prefix) {
    Address client = outsideTunnel(address);
    boolean translated = client.high() == NAT64 && client.low() >>> 32 == 0;
    int prefix = client.isIpv4() || translated ? 96 + ipv4Prefix : ipv6Prefix;
    Address first = client.first(prefix);
    return new Network(first.high(), first.low(), prefix);
  }

  /**
   * The IPv4 address that a tunnel ends at. By their IPv6 networks, all of a Teredo server's
   * clients would be one, and one 6to4 client would be 65,536.
   */
  private static Address outsideTunnel(Address address) {
    if (address.high() >>> 32 == TEREDO) {
      return Address.ipv4(~address.low());
    }
    return address.high() >>> 48 == SIX_TO_FOUR ? Address.ipv4(address.high() >>> 16) : address;
  }

  @Override
  public String toString() {
    Address first = new Address(high, low);
    return first + (prefix == 128 ? "" : "/" + (first.isIpv4() ? prefix - 96 : prefix));
  }
}
