package dev.sluice.examples;

import static dev.sluice.examples.cases.Cases.LIMIT;
import static dev.sluice.examples.cases.Cases.REMAINING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.RestServlet;
import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.jmx.RateLimitsMXBean.RefusedClient;
import dev.sluice.jmx.RateLimitsMXBean.RuleCounts;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * An operator trials a limit, enforces it, tightens it and unblocks a customer, with no restart.
 */
class OperatorStoryTest extends Deploying {
  static final List<Platform> ADAPTERS = List.of(Container.JETTY, RestServlet.JERSEY);

  private static final String[] SCRAPER = {"X-Api-Key", "key-of-the-scraper"};
  private static final String[] CUSTOMER = {"X-Api-Key", "key-of-the-customer"};

  private Path file;
  private RateLimitsMXBean console;

  @ParameterizedTest
  @FieldSource("ADAPTERS")
  void aLimitGoesFromTrialToIncidentInMemory(Platform platform) throws Exception {
    play(platform, settings());
  }

  @NeedsRedis
  @ParameterizedTest
  @FieldSource("ADAPTERS")
  void aLimitGoesFromTrialToIncidentOnRedis(Platform platform) throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      play(
          platform,
          settings("store = " + redis.url(), "store.namespace = shop", "store.timeout = 10s"));
    }
  }

  private void play(Platform platform, Map<String, String> settings) throws Exception {
    file = Files.createTempFile(Path.of("target"), "limits", ".properties");
    write("5/h", "dry-run");
    settings.put("config", file.toString());
    app = platform.deploy(settings);
    console = Console.bean();

    String scraper = watchTheTrial();
    enforceByEditingTheFile();
    surviveATypingError();
    tighten();
    explain(scraper);
    unblockTheCustomer();

    assertThat(Console.counts("api"))
        .as("allowed, refused, would-be refused and store failures, over all the reloads")
        .extracting(
            RuleCounts::allowed,
            RuleCounts::refused,
            RuleCounts::wouldRefuse,
            RuleCounts::storeFailures)
        .containsExactly(9L, 4L, 3L, 0L);
  }

  private void write(String limit, String mode) throws IOException {
    Files.write(
        file,
        List.of(
            "rule.site.limit = 1000/h",
            "rule.api.path = /api/*",
            "rule.api.key = header:X-Api-Key",
            "rule.api.limit = " + limit,
            "rule.api.mode = " + mode));
  }

  /** Returns the name under which the console shows the client that the rule would refuse. */
  private String watchTheTrial() throws Exception {
    for (int i = 0; i < 8; i++) {
      app.get("/api/items", SCRAPER).then().statusCode(200).header(LIMIT, "1000");
    }
    assertThat(app.statuses(2, "/api/items", CUSTOMER)).containsOnly(200);
    assertThat(Console.counts("api").wouldRefuse()).isEqualTo(3);
    assertThat(console.getMostRefused()).hasSize(1);
    RefusedClient worst = console.getMostRefused().get(0);
    assertThat(worst.refusals()).isEqualTo(3);
    assertThat(worst.client()).doesNotContain("scraper");
    return worst.client();
  }

  private void enforceByEditingTheFile() throws IOException {
    String trial = console.getConfiguration();
    write("5/h", "enforce");
    Probe.await("the file is picked up", () -> !console.getConfiguration().equals(trial));
    assertThat(app.status("/api/items", SCRAPER)).as("the trial's usage is kept").isEqualTo(429);
    app.get("/api/items", CUSTOMER)
        .then()
        .statusCode(200)
        .header(LIMIT, "5")
        .header(REMAINING, "2");
  }

  private void surviveATypingError() throws IOException {
    write("3/hh", "enforce");
    assertThat(console.reload()).contains("the last good rules stay in force", "rule.api.limit");
    app.get("/api/items", SCRAPER).then().statusCode(429).header(LIMIT, "5");
  }

  private void tighten() throws IOException {
    write("3/h", "enforce");
    assertThat(console.reload()).isEqualTo("reloaded");
    app.get("/api/items", CUSTOMER).then().statusCode(429).header(LIMIT, "3");
  }

  private void explain(String scraper) {
    assertThat(explained(CUSTOMER))
        .contains("client 127.0.0.1", "site: 989 of 1000 left", "api: 0 of 3 left, refused for")
        .doesNotContain(scraper, CUSTOMER[1]);
    assertThat(explained(SCRAPER))
        .as("the first question charged nothing")
        .contains("site: 989 of 1000 left", scraper);
  }

  private String explained(String... header) {
    return console.explain("GET", "/api/items", "127.0.0.1", header[0] + ": " + header[1]);
  }

  private void unblockTheCustomer() {
    console.reset("api", CUSTOMER[1]);
    assertThat(console.look("api", CUSTOMER[1])).isEqualTo("api: 3 of 3 left");
    app.get("/api/items", CUSTOMER).then().statusCode(200).header(REMAINING, "2");
    assertThat(app.status("/api/items", SCRAPER)).isEqualTo(429);
  }
}
