package dev.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.RestServlet;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.harness.War;
import dev.sluice.examples.metered.ChatResource;
import dev.sluice.examples.metered.ChatServlet;
import dev.sluice.examples.metered.CustomerFilter;
import dev.sluice.examples.rest.RestApplication;
import dev.sluice.redis.RedisStoreProvider;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The recipe of an API that is paid by the word.
class MeteredApiTest extends Deploying {
  private static final String CONFIG = "config = classpath:recipes/metered-api.properties";

  enum Server {
    TOMCAT,
    JETTY,
    JERSEY
  }

  @TempDir Path folder;

  private static Running deploy(Server server, String store) throws Exception {
    Map<String, String> settings =
        settings(CONFIG, "store = " + store, "store.namespace = chat", "store.timeout = 10s");
    if (server == Server.JERSEY) {
      return RestServlet.JERSEY.deploy(
          new RestApplication()
              .settings(settings)
              .with(RestApplication.feature(), ChatResource.class, ChatResource.Customers.class));
    }
    War war =
        store.startsWith("redis")
            ? new War()
                .library(RedisStoreProvider.class)
                .classes("target/classes", "dev/sluice/examples/metered")
            : War.withoutClasses();
    war.filter("customers", CustomerFilter.class.getName(), Map.of())
        .sluice("limit", settings)
        .servlet(ChatServlet.class.getName(), Map.of(), "/api/chat", "/usage");
    return Container.valueOf(server.name()).deploy(war.unpacked());
  }

  private static Response ask(Running node, String customer, int words) {
    Response answer =
        node.with("X-Api-Key", "key-of-" + customer).body("" + words).post("/api/chat");
    // An unread answer's socket closes at the next garbage collection, like a client that hangs up.
    var _ = answer.asByteArray();
    return answer;
  }

  private static String usage(Running node, String customer) {
    return node.get("/usage", "X-Api-Key", "key-of-" + customer).asString();
  }

  private static void awaitUsage(Running node, String customer, String... lines) {
    Probe.await(
        "the usage has " + List.of(lines),
        () -> Stream.of(lines).allMatch(usage(node, customer)::contains));
  }

  private Socket beginToAsk(String question) throws IOException {
    return app.open(
        "POST", "/api/chat", "X-Api-Key: key-of-acme", "Content-Length: " + question.length());
  }

  @ParameterizedTest
  @EnumSource
  void eachCustomerPaysTheTrueCostUnderItsOwnLimitsAndKeepsThatThroughARestart(Server server)
      throws Exception {
    app = deploy(server, "file:" + folder);
    assertThat(ask(app, "acme", 3).asString()).isEqualTo("word word word ");
    awaitUsage(app, "acme", "1000/h: 3 used, 997 left", "4 at once: 0 used");
    ask(app, "acme", 1_500).then().statusCode(200);
    awaitUsage(app, "acme", "1000/h: 1503 used, 0 left", "4 at once: 0 used");
    ask(app, "acme", 1)
        .then()
        .statusCode(429)
        .header("Retry-After", "3600")
        .header("X-RateLimit-Remaining", "0");
    ask(app, "tiny", 1).then().statusCode(200).header("X-RateLimit-Limit", "500");
    app.close();
    Probe.at(Instant.parse("2030-02-16T23:59:59Z"));
    app = deploy(server, "file:" + folder);
    assertThat(usage(app, "acme")).contains("50000/calendar-month from 17: 1503 used");
    assertThat(usage(app, "tiny")).contains("2000/calendar-month: 0 used");
    Probe.at(Instant.parse("2030-02-17T00:00:00Z"));
    assertThat(usage(app, "acme")).contains("50000/calendar-month from 17: 0 used");
  }

  @ParameterizedTest
  @EnumSource
  void onlyFourRunAtOnceAndOnesThatAreBrokenOffPayAndGiveUpTheirPlaces(Server server)
      throws Exception {
    app = deploy(server, "memory");
    String endless = "1000000000";
    List<Socket> slow =
        List.of(beginToAsk(endless), beginToAsk(endless), beginToAsk(endless), beginToAsk(endless));
    awaitUsage(app, "acme", "4 at once: 4 used");
    ask(app, "acme", 1).then().statusCode(429).header("Retry-After", "1");
    slow.getFirst().getOutputStream().write(endless.getBytes(UTF_8));
    assertThat(slow.getFirst().getInputStream().readNBytes(20_000)).hasSize(20_000);
    for (Socket socket : slow) {
      socket.close();
    }
    awaitUsage(app, "acme", "4 at once: 0 used");
    long used = Long.parseLong(usage(app, "acme").split(" ", -1)[1]);
    assertThat(used).as("three deposits, and at least the words that arrived").isGreaterThan(2_000);
  }

  @Test
  @NeedsRedis
  void twoNodesShareTheDebt() throws Exception {
    Probe.at(Instant.now());
    try (RedisServer redis = RedisServer.start();
        Running one = deploy(Server.TOMCAT, redis.url());
        Running other = deploy(Server.JERSEY, redis.url())) {
      ask(one, "acme", 400).then().statusCode(200);
      awaitUsage(other, "acme", "1000/h: 400 used");
      ask(other, "acme", 700).then().statusCode(200).header("X-RateLimit-Remaining", "500");
      awaitUsage(one, "acme", "1000/h: 1100 used, 0 left", "from 17: 1100 used");
      ask(one, "acme", 1).then().statusCode(429);
    }
  }
}
