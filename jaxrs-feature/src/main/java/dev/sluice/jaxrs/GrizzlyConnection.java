package dev.sluice.jaxrs;

import dev.sluice.spi.ServerResponse;
import org.glassfish.grizzly.http.server.Request;
import org.jspecify.annotations.Nullable;

/// A request on Grizzly.
record GrizzlyConnection(Request request) implements Connection, ServerResponse {
  @Override
  public @Nullable String peer() {
    return request.getRemoteAddr();
  }

  @Override
  public boolean finishOnCompletion(RestAdmission admission) {
    request.addAfterServiceListener(_ -> admission.finish());
    return true;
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
  public @Nullable String header(String name) {
    return request.getResponse().getHeader(name);
  }
}
