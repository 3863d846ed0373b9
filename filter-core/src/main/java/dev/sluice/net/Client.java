package dev.sluice.net;

import dev.sluice.store.Key;

/**
 * Who sent a request.
 *
 * @param address the client's address
 * @param key what counts as this client
 * @param wellForwarded false if the address may be a proxy's, because the chain had a bad entry or
 *     the container gave text that is no address
 * @param direct whether the address is that of a peer that is not trusted
 */
public record Client(Address address, Key key, boolean wellForwarded, boolean direct) {
  /** Whether the peer could well be a proxy that the configuration forgot. */
  public boolean isUntrustedPrivatePeer() {
    return direct && AddressSet.PRIVATE.contains(address);
  }
}
