package dev.sluice.internal.net;

import dev.sluice.internal.net.Client.Origin;
import dev.sluice.spi.Forwarded;
import dev.sluice.spi.Key;
import dev.sluice.spi.ServerRequest;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the client behind the proxies that are trusted.
 *
 * @param header the one header that names the client
 * @param ipv4Prefix how many leading bits of an IPv4 address tell clients apart
 * @param ipv6Prefix the same for IPv6
 */
public record Proxies(AddressSet trusted, String header, int ipv4Prefix, int ipv6Prefix) {
  /** A request's headers. */
  public interface Headers {
    /** All lines of a header, in the order they came. */
    List<String> headerLines(String name);
  }

  private static final Pattern PREFIX_LENGTH = Pattern.compile("/\\d{1,3}$");

  // A valve may put a client's own text in the peer's place. All such text is one client.
  private static final Client UNKNOWN =
      new Client(new Address(0, 0), new Key(Key.ADDRESS, "unknown"), Origin.DOUBTFUL);

  /** The key that an address means, or a network as the logs show it; null for any other text. */
  public @Nullable Key keyOf(String text) {
    Address address = Address.parse(PREFIX_LENGTH.matcher(text).replaceFirst(""));
    return address == null ? null : keyOf(address);
  }

  private Key keyOf(Address address) {
    return new Key(Key.ADDRESS, Network.of(address, ipv4Prefix, ipv6Prefix));
  }

  /**
   * Finds a request's client. A server that believes the leftmost entry of a forwarding header has
   * been told that there is a proxy, so with none trusted, the private ones are.
   */
  public Client clientOf(ServerRequest request) {
    Forwarded arrived = request.forwarded();
    if (arrived == null) {
      return request.parsedPeer() instanceof Address peer
          ? clientAt(peer, request::headerLines)
          : clientOf(request.peer(), request::headerLines);
    }
    Headers headers = arrived.headerLines()::apply;
    String sent = trusted.isEmpty() && headers.headerLines(header).isEmpty() ? "Forwarded" : header;
    return new Proxies(
            trusted.isEmpty() ? AddressSet.PRIVATE : trusted, sent, ipv4Prefix, ipv6Prefix)
        .clientOf(arrived.peer(), headers);
  }

  /** Whether there is no doubt that a client's address is its own. */
  public boolean isSure(Client client, ServerRequest request) {
    return switch (client.origin()) {
      case FORWARDED -> true;
      case DOUBTFUL -> false;
      case PEER, TRUSTED_PEER -> !namesAnother(client, request);
    };
  }

  /**
   * Whether a forwarding header went unread, so that the peer is a proxy, set up wrongly. One that
   * names the peer itself has been read by the server.
   */
  public boolean namesAnother(Client peer, ServerRequest request) {
    Forwarded arrived = request.forwarded();
    Headers headers = arrived == null ? request::headerLines : arrived.headerLines()::apply;
    for (String name : List.of(header, "X-Forwarded-For", "X-Real-IP", "Forwarded")) {
      List<String> lines = headers.headerLines(name);
      Hops hops = lines.isEmpty() ? null : new Hops(lines.getLast(), name);
      if (hops != null && !(hops.hasNext() && peer.address().equals(hops.next()))) {
        return true;
      }
    }
    return false;
  }

  public Client clientOf(@Nullable String peerText, Headers headers) {
    Address address =
        peerText == null || peerText.isEmpty() ? Address.LOOPBACK : Address.parse(peerText);
    return address == null ? UNKNOWN : clientAt(address, headers);
  }

  private Client clientAt(Address peer, Headers headers) {
    return trusted.contains(peer)
        ? behind(peer, headers.headerLines(header))
        : client(peer, Origin.PEER);
  }

  private Client behind(Address proxy, List<String> lines) {
    Address address = proxy;
    Origin origin = Origin.TRUSTED_PEER;
    for (int i = lines.size() - 1; i >= 0; i--) {
      for (Hops hops = new Hops(lines.get(i), header); hops.hasNext(); ) {
        Address hop = hops.next();
        if (hop == null) {
          return client(address, Origin.DOUBTFUL);
        }
        address = hop;
        origin = Origin.FORWARDED;
        if (!trusted.contains(address)) {
          return client(address, origin);
        }
      }
    }
    return client(address, origin);
  }

  private Client client(Address address, Origin origin) {
    return new Client(address, keyOf(address), origin);
  }
}
