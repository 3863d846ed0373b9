package dev.sluice.jaxrs;

import dev.sluice.internal.http.Reply;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sluice's headers for one response. They go straight to the server's response where that can be
 * reached, and otherwise wait for the runtime's.
 */
final class ReplyHeaders implements Reply {
  private final @Nullable Reply server;
  private final Map<String, String> single = new LinkedHashMap<>();
  private final List<Map.Entry<String, String>> added = new ArrayList<>();

  ReplyHeaders(@Nullable Reply server) {
    this.server = server;
  }

  @Override
  public void setHeader(String name, String value) {
    single.put(name, value);
    if (server != null) {
      server.setHeader(name, value);
    }
  }

  @Override
  public void addHeader(String name, String value) {
    added.add(Map.entry(name, value));
    if (server != null) {
      server.addHeader(name, value);
    }
  }

  @Override
  public boolean hasHeader(String name) {
    return server != null ? server.hasHeader(name) : single.containsKey(name);
  }

  /** Leaves one value of each header that Sluice set, whatever the application's filters added. */
  void applyTo(MultivaluedMap<String, Object> response) {
    if (server == null) {
      single.forEach(response::putSingle);
      added.forEach(header -> response.add(header.getKey(), header.getValue()));
    } else {
      single.keySet().forEach(response::remove);
    }
  }
}
