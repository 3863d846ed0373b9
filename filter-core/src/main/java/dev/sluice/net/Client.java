package dev.sluice.net;

/**
 * Who sent a request.
 *
 * @param address the client's address
 * @param network the address as a key
 * @param wellForwarded false if the address may be a proxy's, because the chain had a bad entry or
 *     the container gave text that is no address
 * @param direct whether the address is that of a peer that is not trusted
 */
public record Client(Address address, String network, boolean wellForwarded, boolean direct) {
  /** Whether the peer could well be a proxy that the configuration forgot. */
  public boolean isUntrustedPrivatePeer() {
    return direct && AddressSet.PRIVATE.contains(address);
  }
}
