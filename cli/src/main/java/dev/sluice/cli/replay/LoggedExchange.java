package dev.sluice.cli.replay;

import dev.sluice.cli.log.Line;
import dev.sluice.spi.IpAddress;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import java.net.URLConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A logged request and its response, as an adapter would show them.
///
/// @param path below the context path
record LoggedExchange(Line.Request line, String path) implements ServerRequest {
  private static final int NGINX_CLIENT_LEFT = 499;

  Outcome outcome() {
    return line.status() == NGINX_CLIENT_LEFT ? Outcome.CLIENT_LEFT : new Outcome(line.status());
  }

  ServerResponse response() {
    return new Response(path);
  }

  @Override
  public String method() {
    return line.method();
  }

  @Override
  public @Nullable String rawQuery() {
    return line.rawQuery();
  }

  @Override
  public List<String> headerLines(String name) {
    String value = header(name);
    return value == null ? List.of() : List.of(value);
  }

  @Override
  public @Nullable String header(String name) {
    if (name.equalsIgnoreCase("X-Forwarded-For")) {
      return line.forwardedFor();
    } else if (name.equalsIgnoreCase("User-Agent")) {
      return line.agent();
    }
    return name.equalsIgnoreCase("Referer") ? line.referrer() : null;
  }

  @Override
  public String peer() {
    return line.peer().toString();
  }

  @Override
  public IpAddress parsedPeer() {
    return line.peer();
  }

  @Override
  public @Nullable String user() {
    return line.user();
  }

  @Override
  public @Nullable Object attribute(String name) {
    return null;
  }

  @Override
  public void setAttribute(String name, Object value) {}

  @Override
  public Object original() {
    return line;
  }

  /// No log holds a content type, so it is taken to be the one that the path's ending means.
  private record Response(String path) implements ServerResponse {
    @Override
    public @Nullable String header(String name) {
      return name.equals("Content-Type")
          ? URLConnection.guessContentTypeFromName(
              "x" + path.substring(Math.max(0, path.lastIndexOf('.'))))
          : null;
    }

    @Override
    public void setHeader(String name, String value) {}

    @Override
    public void addHeader(String name, String value) {}
  }
}
