package dev.sluice.jaxrs;

import dev.sluice.internal.http.Reply;
import org.glassfish.grizzly.http.server.Request;
import org.jspecify.annotations.Nullable;

/** A request on Grizzly. */
record GrizzlyConnection(Request request) implements Connection, Reply {
  @Override
  public @Nullable String peer() {
    return request.getRemoteAddr();
  }

  @Override
  public Reply reply() {
    return this;
  }

  @Override
  public void setHeader(String name, String value) {
    request.getResponse().setHeader(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    request.getResponse().addHeader(name, value);
  }

  @Override
  public boolean hasHeader(String name) {
    return request.getResponse().containsHeader(name);
  }
}
