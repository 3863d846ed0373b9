package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.RateLimitConfig;
import dev.sluice.examples.cases.ClientCases;
import dev.sluice.examples.cases.InventedKeyCases;
import dev.sluice.examples.cases.OnPlatform;
import dev.sluice.examples.cases.PathCases;
import dev.sluice.examples.cases.ResponseCases;
import dev.sluice.examples.cases.WaitingCases;
import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.httpserver.HttpServerFilter;
import dev.sluice.spi.Form;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/// The example adapter, under the shared cases that need no user and no attributes.
class HttpServerFilterTest extends OnPlatform
    implements ClientCases, InventedKeyCases, PathCases, ResponseCases, WaitingCases {
  @Override
  protected Platform platform() {
    return settings -> {
      RateLimitConfig.Builder config = RateLimitConfig.builder().clock(Probe.CLOCK);
      settings.forEach(config::set);
      HttpServerFilter filter = new HttpServerFilter(config.build());
      ExecutorService threads = Executors.newCachedThreadPool();
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
      HttpContext context = server.createContext("/", HttpServerFilterTest::answer);
      context
          .getFilters()
          .add(
              com.sun.net.httpserver.Filter.afterHandler(
                  "finished", _ -> Probe.FINISHED.incrementAndGet()));
      context.getFilters().add(filter);
      server.setExecutor(threads);
      server.start();
      return new Running(
          server.getAddress().getPort(),
          "",
          () -> {
            filter.close();
            server.stop(0);
            threads.shutdownNow();
          });
    };
  }

  @Test
  void aRefundFollowsTheStatus() throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    assertThat(
            List.of(
                settledStatus("GET", "/x?status=503"),
                settledStatus("GET", "/x"),
                settledStatus("GET", "/x")))
        .containsExactly(503, 200, 429);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Form query = Form.ofQuery(Objects.toString(exchange.getRequestURI().getRawQuery(), ""));
      boolean intruder = "intruder".equals(exchange.getRequestHeaders().getFirst("X-User"));
      Probe.HANDLED.addAndGet(intruder ? 0 : 1);
      exchange
          .getResponseHeaders()
          .set("Content-Type", Objects.toString(query.field("type"), "text/plain"));
      exchange.sendResponseHeaders(
          intruder ? 401 : Integer.parseInt(Objects.toString(query.field("status"), "200")), -1);
    }
  }
}
