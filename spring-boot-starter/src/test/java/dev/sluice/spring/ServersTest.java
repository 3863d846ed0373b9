package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spring.Served.Server;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What depends on how Boot has set up its server.
@Tag("slow")
class ServersTest {
  @ParameterizedTest
  @CsvSource({
    "TOMCAT, server.forward-headers-strategy=native",
    "TOMCAT, server.forward-headers-strategy=framework",
    "JETTY, server.forward-headers-strategy=native",
    "JETTY, server.forward-headers-strategy=framework"
  })
  void behindAProxyTheClientCannotChooseItsAddress(Server server, String strategy) {
    try (Served app = Served.start(server, Plain.class, "--" + strategy, "--sluice.limit=1/min")) {
      assertThat(
              Stream.of(
                      "192.0.2.1, 203.0.113.7", "192.0.2.2, 203.0.113.7", "192.0.2.1, 203.0.113.8")
                  .map(chain -> app.get("/", "X-Forwarded-For", chain).statusCode()))
          .containsExactly(200, 429, 200);
    }
  }

  @Test
  void dotsInAPathAreTakenAsSpringMvcTakesThem() {
    try (Served app =
        Served.start(
            Server.TOMCAT,
            Plain.class,
            "--server.servlet.context-path=/app",
            "--sluice.path=/files/**",
            "--sluice.limit=1/min")) {
      assertThat(
              Stream.of("/files/../a", "/files/%2e%2E/b", "/files/..;x/c", "/files/d")
                  .map(path -> app.get("/app" + path).statusCode()))
          .containsExactly(200, 429, 429, 429);
    }
  }

  @Test
  void moreRequestsWaitOnVirtualThreadsThanPlatformThreadsWouldAllow() throws Exception {
    try (Served app =
            Served.start(
                Server.TOMCAT,
                Plain.class,
                "--spring.threads.virtual.enabled=true",
                "--sluice.algorithm=leaky-bucket",
                "--sluice.limit=50/s burst 300");
        var clients = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Callable<HttpResponse<String>>> calls = Collections.nCopies(250, () -> app.get("/"));
      assertThat(clients.invokeAll(calls))
          .extracting(answer -> answer.resultNow().body())
          .containsOnly("virtual");
    }
  }

  @Test
  void theEndpointBansAndResetsWhereItsAccessAllowsIt() {
    try (Served app =
        Served.start(
            Server.TOMCAT,
            Plain.class,
            "--management.endpoint.sluice.access=unrestricted",
            "--sluice.path=/",
            "--sluice.limit=9/min",
            "--sluice.lockout=1m")) {
      String rule = "/actuator/sluice/default";
      String ban = "{\"key\":\"127.0.0.1\",\"duration\":\"2h\"}";
      assertThat(app.send("POST", rule, ban, "Content-Type", "application/json").statusCode())
          .isEqualTo(204);
      assertThat(app.statuses(1, "/")).containsExactly(429);
      assertThat(app.send("DELETE", rule + "?key=127.0.0.1", "").body())
          .isEqualTo("{\"cleared\":true}");
      assertThat(app.statuses(1, "/")).containsExactly(200);
    }
  }
}
