package dev.sluice.examples.httpserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.sluice.RateLimitConfig;
import dev.sluice.Refusal;
import dev.sluice.spi.Admission;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import dev.sluice.spi.Stage;
import dev.sluice.spi.Verdict;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Limits a context of the JDK's `HttpServer`. Give the server an executor, since a request may
/// wait for its turn, and close this filter when the server stops.
public final class HttpServerFilter extends Filter implements AutoCloseable {
  private final Engine engine;

  public HttpServerFilter(RateLimitConfig config) {
    this.engine = Engine.start(() -> "default", config);
  }

  @Override
  public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
    Admission admission =
        engine.admit(new View(exchange, new HashMap<>()), new Reply(exchange.getResponseHeaders()));
    Outcome outcome = new Outcome(500);
    try {
      switch (admission.check(Stage.AFTER_AUTH)) {
        case Verdict.Proceed _ -> chain.doFilter(exchange);
        case Verdict.Wait wait when wait.await() -> chain.doFilter(exchange);
        case Verdict.Wait wait -> send(wait.refusal(), exchange);
        case Verdict.Refuse(Refusal refusal) -> send(refusal, exchange);
      }
      outcome = new Outcome(exchange.getResponseCode());
    } catch (IOException e) {
      outcome = Outcome.CLIENT_LEFT;
      throw e;
    } finally {
      admission.finish(outcome);
    }
  }

  private static void send(Refusal refusal, HttpExchange exchange) throws IOException {
    String body = refusal.body();
    boolean empty = body == null || exchange.getRequestMethod().equals("HEAD");
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", refusal.contentType());
      exchange.sendResponseHeaders(refusal.status(), empty ? -1 : 0);
      if (!empty) {
        exchange.getResponseBody().write(requireNonNull(body).getBytes(UTF_8));
      }
    }
  }

  @Override
  public String description() {
    return "Sluice";
  }

  @Override
  public void close() {
    engine.close();
  }

  /// It has attributes of its own, because an exchange shares its own with the whole context.
  private record View(HttpExchange original, Map<String, Object> attributes)
      implements ServerRequest {
    @Override
    public String method() {
      return original.getRequestMethod();
    }

    @Override
    public String path() {
      return ServerRequest.decodePath(original.getRequestURI().getRawPath());
    }

    @Override
    public @Nullable String rawQuery() {
      return original.getRequestURI().getRawQuery();
    }

    @Override
    public List<String> headerLines(String name) {
      return original.getRequestHeaders().getOrDefault(name, List.of());
    }

    @Override
    public String peer() {
      return original.getRemoteAddress().getAddress().getHostAddress();
    }

    @Override
    public @Nullable Object attribute(String name) {
      return attributes.get(name);
    }

    @Override
    public void setAttribute(String name, Object value) {
      attributes.put(name, value);
    }
  }

  private record Reply(Headers headers) implements ServerResponse {
    @Override
    public void setHeader(String name, String value) {
      headers.set(name, value);
    }

    @Override
    public void addHeader(String name, String value) {
      headers.add(name, value);
    }

    @Override
    public @Nullable String header(String name) {
      return headers.getFirst(name);
    }
  }
}
