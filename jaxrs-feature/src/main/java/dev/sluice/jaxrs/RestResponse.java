package dev.sluice.jaxrs;

import dev.sluice.spi.ServerResponse;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A response's headers. Sluice's go straight to the server's response where that can be reached,
/// and otherwise wait for the runtime's.
final class RestResponse implements ServerResponse {
  private final @Nullable ServerResponse server;
  private final Map<String, String> set = new LinkedHashMap<>();
  private final MultivaluedMap<String, String> added = new MultivaluedHashMap<>();
  private @Nullable ContainerResponseContext sent;

  RestResponse(@Nullable ServerResponse server) {
    this.server = server;
  }

  @Override
  public void setHeader(String name, String value) {
    set.put(name, value);
    if (server != null) {
      server.setHeader(name, value);
    }
  }

  @Override
  public void addHeader(String name, String value) {
    if (server != null) {
      server.addHeader(name, value);
    } else {
      added.add(name, value);
    }
  }

  @Override
  public @Nullable String header(String name) {
    if (server != null) {
      return server.header(name);
    }
    return sent == null ? set.get(name) : sent.getStringHeaders().getFirst(name);
  }

  @Override
  public boolean isOpen() {
    return server != null && server.isOpen();
  }

  /// Leaves one value of each header that Sluice set, whatever the application's filters added.
  void applyTo(ContainerResponseContext response) {
    sent = response;
    MultivaluedMap<String, Object> headers = response.getHeaders();
    if (server == null) {
      set.forEach(headers::putSingle);
      added.forEach((name, lines) -> headers.addAll(name, lines.toArray()));
    } else {
      set.keySet().forEach(headers::remove);
    }
  }
}
