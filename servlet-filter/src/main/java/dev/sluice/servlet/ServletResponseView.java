package dev.sluice.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Refusal;
import dev.sluice.spi.ServerResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// A servlet response, in Sluice's terms.
record ServletResponseView(HttpServletResponse response) implements ServerResponse {
  /// Sends a refusal whose headers have been set.
  void send(Refusal refusal) throws IOException {
    if (response.isCommitted()) {
      return;
    }
    String body = refusal.body();
    if (body == null) {
      response.sendError(refusal.status());
      return;
    }
    response.resetBuffer();
    response.setStatus(refusal.status());
    response.setContentType(refusal.contentType());
    try {
      response.getOutputStream().write(body.getBytes(UTF_8));
    } catch (IllegalStateException _) {
      // The application took the writer before it forwarded or charged.
      response.getWriter().write(body);
    }
  }

  @Override
  public void setHeader(String name, String value) {
    response.setHeader(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    response.addHeader(name, value);
  }

  @Override
  public @Nullable String header(String name) {
    return name.equalsIgnoreCase("Content-Type")
        ? response.getContentType()
        : response.getHeader(name);
  }

  @Override
  public boolean isOpen() {
    return !response.isCommitted();
  }
}
