package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import io.restassured.response.Response;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// How many requests pass: algorithms, costs, plans and several rules at once.
public interface CountingCases extends Cases {
  @ParameterizedTest
  @CsvSource({
    "token-bucket, 1/s burst 10, AAAAAAAAAAADDDDDDDDD",
    "sliding-window, 5/s, AAAAADDDDDAAAAADDDDD"
  })
  default void followsTheReferenceRun(String algorithm, String limit, String expected)
      throws Exception {
    deploy("algorithm = " + algorithm, "limit = " + limit);
    String run =
        IntStream.range(0, 20)
            .mapToObj(i -> getAt(i / 10.0).statusCode() == 200 ? "A" : "D")
            .collect(Collectors.joining());
    assertThat(run).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sliding-window", "token-bucket"})
  default void remainingCountsDownAndStaysAtZero(String algorithm) throws Exception {
    deploy("limit = 3/min", "algorithm = " + algorithm);
    assertThat(IntStream.range(0, 6).mapToObj(i -> app().get("/x").header(REMAINING)))
        .containsExactly("2", "1", "0", "0", "0", "0");
  }

  @ParameterizedTest
  @CsvSource({"a, b", "b, a"})
  default void aRequestThatOneRuleRefusesIsChargedByNone(String global, String perKey)
      throws Exception {
    deploy(
        "rule." + global + ".key = global",
        "rule." + global + ".limit = 10/min",
        "rule." + perKey + ".key = header:X-Key",
        "rule." + perKey + ".limit = 2/min");
    assertThat(app().statuses(10, "/x", "X-Key", "A"))
        .filteredOn(status -> status == 200)
        .hasSize(2);
    for (String key : List.of("B", "C", "D", "E")) {
      assertThat(app().statuses(2, "/x", "X-Key", key)).containsOnly(200);
    }
    assertThat(app().status("/x", "X-Key", "F")).isEqualTo(429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sliding-window", "token-bucket"})
  default void parallelRequestsPassExactlyTheLimit(String algorithm) throws Exception {
    deploy("limit = 40/h", "algorithm = " + algorithm);
    List<Integer> statuses = Running.inParallel(200, i -> app().request("/x"));
    assertThat(statuses).containsOnly(200, 429).filteredOn(status -> status == 200).hasSize(40);
  }

  @Test
  default void costsAreChargedWholeOrNotAtAll() throws Exception {
    deploy("limit = 10/min", "cost = attribute:cost");
    assertThat(app().statuses(3, "/x", "X-Cost", "4")).containsExactly(200, 200, 429);
    app().get("/x", "X-Cost", "1").then().statusCode(200).header(REMAINING, "1");
    Response never = app().get("/x", "X-Cost", "11");
    assertThat(never.statusCode()).isEqualTo(429);
    assertThat(never.header(RETRY_AFTER)).isNull();
    assertThat(app().statuses(2, "/x", "X-Cost", "-5"))
        .as("no valid number costs 1")
        .containsExactly(200, 429);
  }

  @Test
  default void aCalendarQuotaStartsAfreshAtMidnight() throws Exception {
    deploy("limit = 2/calendar-month", "store = memory");
    Probe.at(Instant.parse("2030-01-31T23:59:00Z"));
    assertThat(app().statuses(2, "/x")).containsOnly(200);
    app().get("/x").then().statusCode(429).header(RETRY_AFTER, "60");
    Probe.at(Instant.parse("2030-02-01T00:00:00Z"));
    app().get("/x").then().statusCode(200).header(REMAINING, "1");
  }

  @Test
  default void anUpgradeAppliesAtOnceAndKeepsTheUsage() throws Exception {
    deploy("key = user", "limit = 2/min", "plan = role:pro, team", "limit.pro = 5/min");
    assertThat(app().statuses(3, "/x", "X-User", "ann")).containsExactly(200, 200, 429);
    assertThat(app().statuses(4, "/x", "X-User", "ann", "X-Role", "pro"))
        .containsExactly(200, 200, 200, 429);
  }

  @Test
  default void aDryRunRefusesNothingAndShowsInNoHeader() throws Exception {
    deploy("rule.live.limit = 5/min", "rule.trial.limit = 2/min", "rule.trial.mode = dry-run");
    for (int i = 0; i < 4; i++) {
      app().get("/x").then().statusCode(200).header(LIMIT, "5");
    }
    assertThat(Console.counts("trial").wouldRefuse()).isEqualTo(2);
  }

  @Test
  default void aWrongConfigurationStopsStartUpAndListsEveryFault() {
    Throwable thrown =
        catchThrowable(
            () -> deploy("limit = 10r/s", "trusted-proxy = 10.0.0.0/8", "bucketRequests = 50"));
    assertThat(Logs.messages(thrown))
        .contains("write 10/s", "did you mean trusted-proxies?", "write limit = 50/60s");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  default void aLoweredRateRefillsNothingAtTheOldOne(boolean byPlan, @TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("limits.properties");
    String rule = "plan = attribute:plan\nlimit = 20/h burst 20\nlimit.pro = ";
    Files.writeString(file, rule + "3600/h burst 20");
    deploy("config = " + file, "key = user");
    assertThat(app().statuses(20, "/x", "X-Plan", "pro")).containsOnly(200);
    if (!byPlan) {
      Files.writeString(file, rule + "20/h burst 20");
      Console.bean().reload();
    }
    String plan = byPlan ? "free" : "pro";
    Probe.at(1);
    app().get("/x", "X-Plan", plan).then().statusCode(429).header(RETRY_AFTER, "179");
    Probe.at(22);
    assertThat(app().statuses(25, "/x", "X-Plan", plan)).containsOnly(429);
  }

  @ParameterizedTest
  @CsvSource({
    "sliding-window, -3",
    "sliding-window, -3600",
    "token-bucket, -3600",
    "token-bucket, 3456000"
  })
  default void aStepOfTheClockRefusesNobodyWhoKeepsToTheRate(String algorithm, int step)
      throws Exception {
    deploy("limit = 10/s", "algorithm = " + algorithm, "lockout = 15m");
    for (int i = 0; i < 45; i++) {
      // The clock is wrong for three seconds, and then corrected.
      Probe.at(i / 5.0 + (i / 15 == 1 ? step : 0));
      assertThat(app().raw("GET", "/x")).as("request %d", i).isEqualTo(200);
    }
  }
}
