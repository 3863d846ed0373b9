package dev.sluice.internal.rule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.Request;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.net.Client;
import dev.sluice.internal.net.Proxies;
import dev.sluice.spi.Form;
import dev.sluice.spi.Key;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A request as rules and the application's functions see it: with its client found, and its path,
/// cookies and query read.
public final class ClientRequest implements Request {
  private final ServerRequest server;
  private final Proxies proxies;
  private final Log log;
  private @Nullable Client client;
  private @Nullable String path;
  private @Nullable ServerResponse response;

  public ClientRequest(ServerRequest server, Proxies proxies, Log log) {
    this.server = server;
    this.proxies = proxies;
    this.log = log;
  }

  public ServerRequest server() {
    return server;
  }

  /// Where to report what could not be read.
  Log log() {
    return log;
  }

  /// Logs a failure and its consequence, unless the request must be refused for it.
  void couldNotRead(String rule, String consequence, RuntimeException failure) {
    if (failure instanceof UnreadableRequest && response == null) {
      throw failure;
    }
    log.recurring("rule " + rule + " " + consequence, failure);
  }

  /// Lets rules read the response, which has ended.
  public void answeredWith(ServerResponse ended) {
    response = ended;
  }

  @Nullable String responseHeader(String name) {
    return requireNonNull(response).header(name);
  }

  @Override
  public String method() {
    return server.method();
  }

  @Override
  public String path() {
    if (path == null) {
      path = Paths.tidy(server.path());
    }
    return path;
  }

  @Override
  public @Nullable String header(String name) {
    return server.header(name);
  }

  @Override
  public @Nullable String cookie(String name) {
    return only(cookies(name));
  }

  @Override
  public @Nullable String query(String name) {
    return only(queries(name));
  }

  List<String> cookies(String name) {
    String pairs = String.join(";", server.headerLines("Cookie"));
    return Pairs.valuesOf(name, pairs, ';', ClientRequest::unquoted);
  }

  List<String> queries(String name) {
    return Pairs.valuesOf(name, requireNonNullElse(server.rawQuery(), ""), '&', Paths::decode);
  }

  /// A form that states too great a length is left unread.
  @Nullable String formField(String name) {
    String length = requireNonNullElse(header("Content-Length"), "");
    if (length.length() > 6
        && Form.isType(header("Content-Type"))
        && length.matches("\\d{1,18}")
        && Long.parseLong(length) > Form.MAX_BYTES) {
      throw UnreadableRequest.formTooLarge(false);
    }
    return server.formField(name);
  }

  /// Whether the application may find form fields that Sluice does not read.
  boolean isMultipart() {
    return requireNonNullElse(header("Content-Type"), "")
        .regionMatches(true, 0, "multipart/", 0, 10);
  }

  private static String unquoted(String text) {
    String value = text.strip();
    boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
    return quoted ? value.substring(1, value.length() - 1) : value;
  }

  /// Two values count as none: the application may well read the one that was not counted.
  private static @Nullable String only(List<String> values) {
    return values.isEmpty() || Collections.frequency(values, values.getFirst()) < values.size()
        ? null
        : values.getFirst();
  }

  @Override
  public @Nullable String user() {
    return server.user();
  }

  @Override
  public boolean hasRole(String role) {
    return server.hasRole(role);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return server.attribute(name);
  }

  @Override
  public String clientAddress() {
    return client().address().toString();
  }

  @Override
  public String clientNetwork() {
    return client().key().value();
  }

  @Override
  public <T> @Nullable T unwrap(Class<T> type) {
    return type.isInstance(server.original()) ? type.cast(server.original()) : null;
  }

  public Client client() {
    if (client == null) {
      client = proxies.clientOf(server);
    }
    return client;
  }

  /// The client's key, unless it is private and so likely a gateway for many.
  public @Nullable Key publicClient() {
    return client().isPrivate() ? null : client().key();
  }

  /// Warns, once, if a rule has counted by an address that looks like a proxy's.
  public void warnOfForgottenProxy() {
    if (client != null
        && client.isUntrustedPrivatePeer()
        && !log.hasWarnedOf("forgotten proxy")
        && proxies.namesAnother(client, server)) {
      log.warnOnce(
          "forgotten proxy",
          client.address()
              + " sends forwarding headers but is not in trusted-proxies, so all its clients share one allowance; if it is your proxy, add it");
    }
  }

  /// Whether the client is in a set, and there is no doubt that its address is its own.
  public boolean isSurelyIn(AddressSet addresses) {
    return !addresses.isEmpty()
        && addresses.contains(client().address())
        && proxies.isSure(client(), server);
  }

  /// Whether a browser asks leave to send a request. With a body or credentials, it does not.
  public boolean isPreflight() {
    return method().equals("OPTIONS")
        && header("Origin") != null
        && header("Access-Control-Request-Method") != null
        && server.headerLines("Content-Length").stream().allMatch("0"::equals)
        // Over HTTP/2 a body needs no length, but it still has a type.
        && Stream.of("Transfer-Encoding", "Content-Type", "Authorization", "Cookie")
            .allMatch(name -> header(name) == null);
  }
}
