package dev.sluice.spi;

import dev.sluice.internal.net.Address;
import dev.sluice.internal.rule.Paths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A server's request, as an adapter shows it to Sluice. Sluice asks only for what its rules need.
public interface ServerRequest {
  /// The path of a servlet container's own FORM login.
  String FORM_LOGIN = "/j_security_check";

  /// Decodes a raw path once, and drops its `;parameters` and its doubled and trailing slashes.
  static String decodePath(String raw) {
    return Paths.fromRaw(raw);
  }

  /// Resolves the `.` and `..` of a decoded path, for a server that does so before it routes.
  static String withoutDots(String path) {
    return Paths.withoutDots(path);
  }

  /// Reads `text[from, to)`, dropping brackets and a zone. Returns null if it is no IP address, or
  /// has a port.
  static @Nullable IpAddress parseAddress(String text, int from, int to) {
    return Address.parseWithoutPort(text, from, to);
  }

  /// The method, such as `GET`.
  String method();

  /// The decoded path that the server routes on, below the context path.
  String path();

  /// That path as it was sent, if the server has resolved a `.` or `..` in it. A framework may
  /// route on either, so rules match under both, and an `exclude` must cover both.
  default @Nullable String pathWithDots() {
    return null;
  }

  /// Other paths by which patterns may know the request: the folder of a welcome file, or the path
  /// below a Jakarta REST application's base.
  default List<String> otherPaths() {
    return List.of();
  }

  /// A variable in the path of the request's handler.
  default @Nullable String pathParameter(String name) {
    return null;
  }

  /// The query string, not decoded.
  @Nullable String rawQuery();

  /// The host that the client asked for, with or without a port.
  default @Nullable String host() {
    return header("Host");
  }

  /// The value that the application will read for a field of a URL-encoded [Form]. It must still be
  /// able to read its body whole.
  default @Nullable String formField(String name) {
    throw new UnsupportedOperationException("this adapter cannot read forms");
  }

  /// All lines of a header, in the order in which they came.
  List<String> headerLines(String name);

  /// The first line of a header.
  default @Nullable String header(String name) {
    List<String> lines = headerLines(name);
    return lines.isEmpty() ? null : lines.getFirst();
  }

  /// The address at the other end of the connection; null or empty for a Unix socket.
  @Nullable String peer();

  /// The [#peer] as an address, for an adapter that has had to read it already.
  default @Nullable IpAddress parsedPeer() {
    return null;
  }

  /// What really arrived, if a server or framework has put the client's own words in [#peer].
  default @Nullable Forwarded forwarded() {
    return null;
  }

  /// The name of the authenticated user.
  default @Nullable String user() {
    return null;
  }

  /// Whether the authenticated user has a role.
  default boolean hasRole(String role) {
    return false;
  }

  /// An attribute of this request alone.
  @Nullable Object attribute(String name);

  /// Sets an attribute, which other adapters that see the request can read.
  void setAttribute(String name, Object value);

  /// The server's own object, for [dev.sluice.Request#unwrap].
  Object original();
}
