package dev.sluice.internal.net;

import dev.sluice.spi.IpAddress;
import org.jspecify.annotations.Nullable;

/** An IPv6 address, or an IPv4 address in its IPv4-mapped form. */
public record Address(long high, long low) implements IpAddress, Comparable<Address> {
  static final Address LOOPBACK = ipv4(0x7f000001L);

  private static final String HEX = "0123456789abcdef";

  /** Reads an address, dropping its port, brackets and zone. Returns null if the text is none. */
  public static @Nullable Address parse(String text) {
    return AddressSyntax.parse(text, 0, text.length());
  }

  /** The same for {@code text[from, to)}, where a port makes it none. */
  public static @Nullable Address parseWithoutPort(String text, int from, int to) {
    return AddressSyntax.parse(text, from, to, false);
  }

  /** The IPv4 address in the last 32 of some bits. */
  static Address ipv4(long bits) {
    return new Address(0, 0xffff_0000_0000L | (bits & 0xffff_ffffL));
  }

  boolean isIpv4() {
    return high == 0 && (low >>> 32) == 0xffff;
  }

  /** The lowest address that shares the first {@code bits} of 128. */
  Address first(int bits) {
    return new Address(high & ~hostMask(bits), low & ~hostMask(bits - 64));
  }

  /** How many of the 128 bits are the same, from the first on. */
  int bitsSharedWith(Address other) {
    return high != other.high
        ? Long.numberOfLeadingZeros(high ^ other.high)
        : 64 + Long.numberOfLeadingZeros(low ^ other.low);
  }

  private static long hostMask(int bits) {
    return bits >= 64 ? 0 : -1L >>> Math.max(0, bits);
  }

  @Override
  public int compareTo(Address other) {
    int order = Long.compareUnsigned(high, other.high);
    return order != 0 ? order : Long.compareUnsigned(low, other.low);
  }

  /** The one spelling of this address: dotted for IPv4, and RFC 5952's for IPv6. */
  @Override
  public String toString() {
    if (isIpv4()) {
      return ((low >>> 24) & 255)
          + "."
          + ((low >>> 16) & 255)
          + "."
          + ((low >>> 8) & 255)
          + "."
          + (low & 255);
    }
    return ipv6Text();
  }

  private String ipv6Text() {
    int gapEnd = -1;
    int gapLength = 1;
    for (int i = 0, zeros = 0; i < 8; i++) {
      zeros = group(i) == 0 ? zeros + 1 : 0;
      if (zeros > gapLength) {
        gapLength = zeros;
        gapEnd = i + 1;
      }
    }
    StringBuilder text = new StringBuilder(43);
    for (int i = 0; i < 8; i++) {
      if (i == gapEnd - gapLength) {
        text.append("::");
      } else if (i < gapEnd - gapLength || i >= gapEnd) {
        if (i > 0 && i != gapEnd) {
          text.append(':');
        }
        int group = group(i);
        for (int shift = (31 - Integer.numberOfLeadingZeros(group | 1)) & ~3;
            shift >= 0;
            shift -= 4) {
          text.append(HEX.charAt((group >>> shift) & 15));
        }
      }
    }
    return text.toString();
  }

  private int group(int index) {
    return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index & 3))) & 0xffff;
  }
}
