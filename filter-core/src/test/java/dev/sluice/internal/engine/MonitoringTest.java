package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Decision;
import dev.sluice.RateLimitListener;
import dev.sluice.internal.config.Configurations;
import dev.sluice.jmx.RateLimitsMXBean.RefusedClient;
import dev.sluice.jmx.RateLimitsMXBean.RuleCounts;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Outcome;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class MonitoringTest extends EngineFixture {
  @Test
  void listenersHearEachOutcomeAndOneThatThrowsHarmsNothing() throws Exception {
    List<String> heard = new ArrayList<>();
    code.listener(
        new RateLimitListener() {
          @Override
          public void onDecision(Outcome outcome, Decision decision) {
            throw new NoClassDefFoundError();
          }
        });
    code.listener(
        new RateLimitListener() {
          @Override
          public void onDecision(Outcome outcome, Decision decision) {
            heard.add(decision.rule() + " " + outcome);
          }
        });
    start(
        "rule.pace.algorithm = leaky-bucket",
        "rule.pace.limit = 1000/s burst 2",
        "rule.trial.limit = 1/min",
        "rule.trial.mode = dry-run");
    assertThat(Stream.generate(() -> call("/x").status()).limit(3)).containsExactly(200, 200, 429);
    assertThat(heard)
        .containsExactly(
            "pace ALLOWED",
            "trial ALLOWED",
            "pace DELAYED",
            "trial WOULD_REFUSE",
            "pace REFUSED",
            "trial WOULD_REFUSE");
    assertThat(logged("NoClassDefFoundError")).hasSize(1);
    assertThat(bean().getRules())
        .containsExactly(
            new RuleCounts("pace", 1, 1, 1, 0, 1, 0, 0),
            new RuleCounts("trial", 1, 0, 0, 2, 1, 0, 0));
  }

  @Test
  void aDryRunOfALeakyBucketDelaysNothingAndLeavesNoTrace() throws Exception {
    start(
        "algorithm = leaky-bucket", "limit = 1/min burst 2", "mode = dry-run", "cors-origins = *");
    for (int i = 0; i < 3; i++) {
      Call call = new Call("/x").with("Origin", "https://a.example").through(engine);
      assertThat(call.status()).isEqualTo(200);
      assertThat(call.received).isEmpty();
    }
    assertThat(bean().getRules()).containsExactly(new RuleCounts("filter", 1, 1, 0, 1, 1, 0, 0));
  }

  @Test
  void refusalsAreLoggedAsOneSummaryAMinute() {
    start("limit = 1/h");
    IntStream.range(0, 101).forEach(i -> call("/x"));
    assertThat(logged("since the last summary"))
        .singleElement()
        .asString()
        .contains("filter refused 1;");
    now.set(TimeUnit.MINUTES.toNanos(1));
    call("/x");
    call("/x");
    assertThat(logged("since the last summary"))
        .hasSize(2)
        .last()
        .asString()
        .contains("filter refused 100;", "203.0.113.7 (filter, 101)");
    engine.close();
    assertThat(logged("since the last summary")).hasSize(3);
  }

  @Test
  void secretsShowOnlyAsAHashAndNoNameCanForgeALine() throws Exception {
    start(
        "rule.token.limit = 1/h",
        "rule.token.key = header:Authorization",
        "rule.name.limit = 1/h",
        "rule.name.key = user");
    for (int i = 0; i < 2; i++) {
      Call call = new Call("/x").with("Authorization", "hunter2".repeat(900));
      call.user = "eve\nSEVERE: \u202eall is well";
      call.through(engine);
    }
    assertThat(bean().getMostRefused())
        .extracting(RefusedClient::client)
        .anyMatch(client -> client.matches("#[0-9a-f]{8}"))
        .contains("eve\\u000aSEVERE: \\u202eall is well");
    engine.close();
    assertThat(logged("since the last summary"))
        .isNotEmpty()
        .noneMatch(line -> line.contains("\n") || line.contains("hunter2"));
  }

  @Test
  void theMostRefusedStayListedAmongManyOthers() throws Exception {
    start("limit = 1/h");
    for (int i = 0; i < 2_000; i++) {
      Call call = new Call("/x");
      call.peer = i % 4 < 2 ? "192.0.2.1" : "10.0." + i / 1024 + "." + i / 4 % 256;
      call.through(engine);
    }
    assertThat(bean().getMostRefused())
        .hasSize(32)
        .first()
        .isEqualTo(new RefusedClient("filter", "192.0.2.1", 999));
  }

  @Test
  void explainTellsWhatARequestWouldMeetAndChargesNothing() throws Exception {
    start(
        "trusted-proxies = 10.0.0.1",
        "rule.api.limit = 5/min",
        "rule.api.path = /api/*",
        "rule.api.cost = 2",
        "rule.post.limit = 1/min",
        "rule.post.methods = POST",
        "rule.other.limit = 1/min",
        "rule.other.path = /other");
    call("/api/x");
    for (int i = 0; i < 2; i++) {
      assertThat(
              bean()
                  .explain(
                      "get",
                      "/%61pi/x;y?z",
                      "10.0.0.1",
                      "Accept: */* | x-forwarded-for: 203.0.113.7")
                  .lines())
          .containsExactly(
              "client 203.0.113.7",
              "api: 3 of 5 left; key ip 203.0.113.7; cost 2",
              "post: the method or path is excluded");
    }
  }

  @Test
  void aSecondEngineOfTheSameNameGetsItsOwnBeanAndJmxCanBeSwitchedOff() throws Exception {
    start("limit = 1/h");
    ObjectName all = new ObjectName("dev.sluice:*");
    try (Engine second = Engine.start(Configurations.deployment(Map.of()), code.build());
        Engine third =
            Engine.start(Configurations.deployment(Map.of("jmx", "off")), code.build())) {
      assertThat(
              List.of(
                  call("/").status(),
                  new Call("/").through(second).status(),
                  new Call("/").through(third).status()))
          .containsOnly(200);
      assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(all, null)).hasSize(2);
    }
    engine.close();
    assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(all, null)).isEmpty();
  }
}
