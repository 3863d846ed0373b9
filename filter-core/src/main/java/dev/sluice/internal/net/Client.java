package dev.sluice.internal.net;

import dev.sluice.spi.Key;

/**
 * Who sent a request.
 *
 * @param address the client's address
 * @param key what counts as this client
 * @param origin how the address was found
 */
public record Client(Address address, Key key, Origin origin) {
  // Carriers put their customers here, and some Kubernetes networks their pods.
  private static final Range CARRIER_GRADE_NAT = Range.parse("100.64.0.0/10");

  /** Where a client's address came from. */
  public enum Origin {
    /** A peer that is not trusted. */
    PEER,
    /** A trusted peer that named no client. */
    TRUSTED_PEER,
    /** A trusted proxy's header. */
    FORWARDED,
    /** The last good hop before a bad entry, or a stand-in for a peer that is no address. */
    DOUBTFUL
  }

  /** Whether the address is a private, loopback or link-local one. */
  public boolean isPrivate() {
    return AddressSet.PRIVATE.contains(address);
  }

  /** Whether the peer could well be a proxy that the configuration forgot. */
  public boolean isUntrustedPrivatePeer() {
    return origin == Origin.PEER && (isPrivate() || CARRIER_GRADE_NAT.contains(address));
  }
}
