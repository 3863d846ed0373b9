package dev.sluice.net;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the client behind the proxies that are trusted. */
public final class Proxies {
  /** A request's headers. */
  public interface Headers {
    /** All lines of a header, in the order they came. */
    List<String> headerLines(String name);
  }

  // A valve may put a client's own text in the peer's place. All such text is one client.
  private static final Client UNKNOWN = new Client(new Address(0, 0), "unknown", false, true);

  private final AddressSet trusted;
  private final String header;
  private final boolean rfc7239;
  private final int ipv6Prefix;

  public Proxies(AddressSet trusted, String header, int ipv6Prefix) {
    this.trusted = trusted;
    this.header = header;
    this.rfc7239 = header.equalsIgnoreCase("Forwarded");
    this.ipv6Prefix = ipv6Prefix;
  }

  /** The one header that names the client. */
  public String header() {
    return header;
  }

  /** Returns an address in its form as a key, and any other text as it is. */
  public String asKey(String text) {
    Address address = Address.parse(text);
    return address == null ? text : address.network(ipv6Prefix);
  }

  public Client clientOf(@Nullable String peerText, Headers headers) {
    Address address =
        peerText == null || peerText.isEmpty() ? Address.LOOPBACK : Address.parse(peerText);
    if (address == null) {
      return UNKNOWN;
    }
    if (!trusted.contains(address)) {
      String network =
          peerText != null && isPlainIpv4(peerText) ? peerText : address.network(ipv6Prefix);
      return new Client(address, network, true, true);
    }
    List<String> lines = headers.headerLines(header);
    for (int i = lines.size() - 1; i >= 0; i--) {
      for (Hops hops = new Hops(lines.get(i), rfc7239); hops.hasNext(); ) {
        Address hop = hops.next();
        if (hop == null) {
          return forwarded(address, false);
        }
        address = hop;
        if (!trusted.contains(address)) {
          return forwarded(address, true);
        }
      }
    }
    return forwarded(address, true);
  }

  private Client forwarded(Address address, boolean wellForwarded) {
    return new Client(address, address.network(ipv6Prefix), wellForwarded, false);
  }

  /** Whether text that is known to be an address is already its key, as nearly every peer's is. */
  private static boolean isPlainIpv4(String text) {
    return !text.isEmpty()
        && text.charAt(0) > ' '
        && text.charAt(text.length() - 1) > ' '
        && text.indexOf(':') < 0;
  }
}
