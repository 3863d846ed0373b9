package dev.sluice.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Refusal;
import dev.sluice.internal.http.Reply;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A servlet response, in the core's terms. */
record ServletReply(HttpServletResponse response) implements Reply {
  /** Sends a refusal whose headers have been set. */
  static void send(Refusal refusal, HttpServletResponse response) throws IOException {
    if (response.isCommitted()) {
      return;
    }
    String body = refusal.body();
    if (body == null) {
      response.sendError(refusal.status());
      return;
    }
    byte[] bytes = body.getBytes(UTF_8);
    response.resetBuffer();
    response.setStatus(refusal.status());
    response.setContentType(refusal.contentType());
    try {
      response.getOutputStream().write(bytes);
    } catch (IllegalStateException e) {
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
  public boolean hasHeader(String name) {
    return response.containsHeader(name);
  }
}
