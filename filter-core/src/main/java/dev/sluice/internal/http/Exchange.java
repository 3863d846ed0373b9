package dev.sluice.internal.http;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.net.Client;
import dev.sluice.internal.net.Proxies;
import dev.sluice.internal.rule.Paths;
import dev.sluice.internal.rule.Subject;
import dev.sluice.spi.Key;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An adapter's request, in the core's terms. An adapter makes one for each pass. */
public abstract class Exchange implements Subject, Proxies.Headers {
  private @Nullable Proxies proxies;
  private @Nullable Client client;

  /** The peer's address as the container gives it; null or empty for a Unix socket. */
  protected abstract @Nullable String peer();

  /** The query string, not decoded. */
  protected abstract @Nullable String rawQuery();

  protected abstract void setAttribute(String name, Object value);

  @Override
  public @Nullable String applicationPath() {
    return null;
  }

  @Override
  public @Nullable String pathParameter(String name) {
    return null;
  }

  @Override
  public @Nullable String header(String name) {
    List<String> lines = headerLines(name);
    return lines.isEmpty() ? null : lines.get(0);
  }

  @Override
  public final @Nullable String cookie(String name) {
    return pairValue(String.join(";", headerLines("Cookie")), ";", name, Exchange::unquoted);
  }

  private static String unquoted(String text) {
    String value = text.strip();
    boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
    return quoted ? value.substring(1, value.length() - 1) : value;
  }

  @Override
  public final @Nullable String query(String name) {
    String query = rawQuery();
    return query == null ? null : pairValue(query, "&", name, Paths::decode);
  }

  /** Two values count as none: the application may well read the one that was not counted. */
  private static @Nullable String pairValue(
      String pairs, String separator, String name, UnaryOperator<String> decode) {
    String found = null;
    for (String pair : pairs.split(separator, -1)) {
      int equals = pair.indexOf('=');
      if (equals >= 0 && decode.apply(pair.substring(0, equals)).equals(name)) {
        String value = decode.apply(pair.substring(equals + 1));
        if (found != null && !found.equals(value)) {
          return null;
        }
        found = value;
      }
    }
    return found;
  }

  @Override
  public final String clientAddress() {
    return client().address().toString();
  }

  @Override
  public final String clientNetwork() {
    return clientKey().value();
  }

  @Override
  public final Key clientKey() {
    return client().key();
  }

  @Override
  public final boolean isSurelyIn(AddressSet addresses) {
    Client known = client();
    return addresses.contains(known.address())
        && switch (known.origin()) {
          case FORWARDED -> true;
          case DOUBTFUL -> false;
          // A forwarding header that went unread means that the peer is a proxy, set up wrongly.
          case PEER, TRUSTED_PEER -> !isForwarded();
        };
  }

  /** Whether the request has the configured forwarding header, or one of the usual ones. */
  final boolean isForwarded() {
    return header(requireNonNull(proxies).header()) != null
        || header("X-Forwarded-For") != null
        || header("X-Real-IP") != null
        || header("Forwarded") != null;
  }

  /** Whether a browser asks leave to send a request. With a body or credentials, it does not. */
  final boolean isPreflight() {
    return method().equals("OPTIONS")
        && header("Origin") != null
        && header("Access-Control-Request-Method") != null
        && headerLines("Content-Length").stream().allMatch("0"::equals)
        && header("Transfer-Encoding") == null
        // Over HTTP/2, a body needs neither of those two.
        && header("Content-Type") == null
        && header("Authorization") == null
        && header("Cookie") == null;
  }

  /** Says which configuration's proxies to find the client by. */
  @SuppressWarnings("ReferenceEquality") // Comparing long lists of proxies would cost more.
  final void seeThrough(Proxies proxies) {
    if (this.proxies != proxies) {
      this.proxies = proxies;
      this.client = null;
    }
  }

  final Client client() {
    if (client == null) {
      client = requireNonNull(proxies).clientOf(peer(), this);
    }
    return client;
  }

  /** The client, if a rule has needed it. */
  final @Nullable Client knownClient() {
    return client;
  }
}
