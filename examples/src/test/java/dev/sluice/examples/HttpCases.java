package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import io.restassured.response.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every adapter does on every server: counting, identity, headers and refusals. */
public abstract class HttpCases extends Deploying {
  static final String XFF = "X-Forwarded-For";
  static final String LIMIT = "X-RateLimit-Limit";
  static final String REMAINING = "X-RateLimit-Remaining";
  static final String RESET = "X-RateLimit-Reset";
  static final String RETRY_AFTER = "Retry-After";
  static final String PROXY = "trusted-proxies = 127.0.0.1";

  protected abstract Platform platform();

  protected final void deploy(String... lines) throws Exception {
    app = platform().deploy(settings(lines));
  }

  private List<Integer> statusesFrom(String... forwardedFor) {
    return Arrays.stream(forwardedFor).map(value -> app.status("/x", XFF, value)).toList();
  }

  private Response getAt(double seconds) {
    Probe.at(seconds);
    return app.get("/x");
  }

  @ParameterizedTest
  @CsvSource({
    "token-bucket, 1/s burst 10, AAAAAAAAAAADDDDDDDDD",
    "sliding-window, 5/s, AAAAADDDDDAAAAADDDDD"
  })
  void followsTheReferenceRun(String algorithm, String limit, String expected) throws Exception {
    deploy("algorithm = " + algorithm, "limit = " + limit);
    String run =
        IntStream.range(0, 20)
            .mapToObj(i -> getAt(i / 10.0).statusCode() == 200 ? "A" : "D")
            .collect(Collectors.joining());
    assertThat(run).isEqualTo(expected);
  }

  @Test
  void aLeakyBucketHoldsEachRequestUntilItsTurnAndRefusesWhenFull() throws Exception {
    deploy("algorithm = leaky-bucket", "limit = 10/s burst 3, 10000/day");
    assertThat(app.status("/x")).isEqualTo(200);
    long start = System.nanoTime();
    assertThat(app.statuses(3, "/x")).containsExactly(200, 200, 429);
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(300));
    assertThat(app.status("/x", "X-User", "intruder")).isEqualTo(429);
    Probe.at(0.1);
    assertThat(app.status("/x", "X-User", "intruder"))
        .as("authentication still runs after the wait")
        .isEqualTo(401);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sliding-window", "token-bucket"})
  void remainingCountsDownAndStaysAtZero(String algorithm) throws Exception {
    deploy("limit = 3/min", "algorithm = " + algorithm);
    assertThat(IntStream.range(0, 6).mapToObj(i -> app.get("/x").header(REMAINING)))
        .containsExactly("2", "1", "0", "0", "0", "0");
  }

  @Test
  void aRefusalIsTheSameOnEveryPlatform() throws Exception {
    deploy("limit = 1/10s");
    assertThat(getAt(0).headers().getValues(RESET))
        .containsExactly(Long.toString(Probe.START.getEpochSecond() + 10));
    Response refusal = getAt(0.6);
    assertThat(refusal.statusCode()).isEqualTo(429);
    assertThat(refusal.headers().getValues(LIMIT)).containsExactly("1");
    assertThat(refusal.headers().getValues(REMAINING)).containsExactly("0");
    assertThat(refusal.headers().getValues(RETRY_AFTER)).containsExactly("10");
    assertThat(refusal.headers().getValues("Cache-Control")).containsExactly("no-store");
    assertThat(refusal.contentType()).isEqualTo("application/problem+json");
    assertThat(refusal.asString())
        .isEqualTo(
            "{\"title\":\"Too Many Requests\",\"status\":429,\"detail\":\"Try again in 10 s.\"}\n");
    assertThat(getAt(9.9).header(RETRY_AFTER)).isEqualTo("1");
    assertThat(getAt(10.6).statusCode()).isEqualTo(200);
  }

  @Test
  void aBrowserGetsAPageThatRepeatsNothingItSent() throws Exception {
    deploy("limit = 1/min");
    app.get("/x");
    Response page = app.get("/marker?q=marker", "Accept", "text/html,marker/marker");
    assertThat(page.contentType()).isEqualToIgnoringCase("text/html;charset=utf-8");
    assertThat(page.asString()).contains("<h1>Too Many Requests</h1>").doesNotContain("marker");
  }

  @Test
  void theRefusalCanBeReworded() throws Exception {
    deploy(
        "rule.api.limit = 1/min",
        "refusal.status = 503",
        "refusal.body = {rule}: später, in {retry-after} s",
        "reset-format = seconds");
    assertThat(app.get("/x").header(RESET)).isEqualTo("60");
    Response refusal = getAt(15);
    assertThat(refusal.statusCode()).isEqualTo(503);
    assertThat(refusal.contentType()).isEqualToIgnoringCase("text/plain;charset=utf-8");
    assertThat(refusal.asString()).isEqualTo("api: später, in 45 s");
  }

  @Test
  void aRefusalDescribesTheLimitWithTheLongestWait() throws Exception {
    deploy("limit = 2/10s, 3/min");
    assertThat(getAt(0).header(LIMIT)).isEqualTo("2");
    Probe.at(11);
    assertThat(app.statuses(2, "/x")).containsOnly(200);
    app.get("/x").then().statusCode(429).header(LIMIT, "3").header(RETRY_AFTER, "49");
  }

  @Test
  void ietfHeadersNameTheRuleAndTheTimeUntilMore() throws Exception {
    deploy("rule.api.limit = 2/min", "headers = ietf-10");
    getAt(0);
    Response second = getAt(20);
    second
        .then()
        .header("RateLimit-Policy", "\"api\";q=2;w=60")
        .header("RateLimit", "\"api\";r=0;t=40");
    assertThat(second.header(LIMIT)).isNull();
  }

  @Test
  void aRuleWithNoHeadersStillSaysWhenToRetry() throws Exception {
    deploy("limit = 1/min", "headers = none");
    assertThat(app.get("/x").header(LIMIT)).isNull();
    Response refusal = app.get("/x");
    assertThat(refusal.header(LIMIT)).isNull();
    assertThat(refusal.header(RETRY_AFTER)).isEqualTo("60");
  }

  @ParameterizedTest
  @CsvSource({"a, b", "b, a"})
  void aRequestThatOneRuleRefusesIsChargedByNone(String global, String perKey) throws Exception {
    deploy(
        "rule." + global + ".key = global",
        "rule." + global + ".limit = 10/min",
        "rule." + perKey + ".key = header:X-Key",
        "rule." + perKey + ".limit = 2/min");
    assertThat(app.statuses(10, "/x", "X-Key", "A")).filteredOn(status -> status == 200).hasSize(2);
    for (String key : List.of("B", "C", "D", "E")) {
      assertThat(app.statuses(2, "/x", "X-Key", key)).containsOnly(200);
    }
    assertThat(app.status("/x", "X-Key", "F")).isEqualTo(429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sliding-window", "token-bucket"})
  void parallelRequestsPassExactlyTheLimit(String algorithm) throws Exception {
    deploy("limit = 40/h", "algorithm = " + algorithm);
    List<Integer> statuses = Running.inParallel(200, i -> app.request("/x"));
    assertThat(statuses).containsOnly(200, 429).filteredOn(status -> status == 200).hasSize(40);
  }

  @Test
  void preflightsSkipTheRulesUnlessTheyCarryCredentials() throws Exception {
    deploy("limit = 2/min");
    String[] preflight = {"Origin: https://a.example", "Access-Control-Request-Method: POST"};
    List<Integer> posts = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      assertThat(app.raw("OPTIONS", "/x", preflight)).isEqualTo(200);
      posts.add(app.with().post("/x").statusCode());
    }
    assertThat(posts).containsExactly(200, 200, 429);
    assertThat(app.raw("OPTIONS", "/x", preflight[0], preflight[1], "Authorization: Basic eDp5"))
        .isEqualTo(429);
    for (int i = 3; i < 600; i++) {
      assertThat(app.raw("OPTIONS", "/x", preflight)).isEqualTo(200);
    }
    assertThat(app.raw("OPTIONS", "/x", preflight)).as("their own limit").isEqualTo(429);
  }

  @Test
  void onlyConfiguredOriginsMayReadARefusal() throws Exception {
    deploy("limit = 1/min", "cors-origins = https://App.example/");
    assertThat(
            app.get("/x", "Origin", "https://app.example").header("Access-Control-Expose-Headers"))
        .contains(REMAINING);
    Response refusal = app.get("/x", "Origin", "https://app.example");
    assertThat(refusal.header("Access-Control-Allow-Origin")).isEqualTo("https://app.example");
    assertThat(refusal.headers().getValues("Access-Control-Expose-Headers"))
        .singleElement()
        .asString()
        .contains(RETRY_AFTER);
    assertThat(
            app.get("/x", "Origin", "https://other.example").header("Access-Control-Allow-Origin"))
        .isNull();
  }

  @Test
  void spellingsOfOneClientShareAnAllowance() throws Exception {
    deploy("limit = 1/min", PROXY);
    assertThat(statusesFrom("203.0.113.9:5001", "203.0.113.9:5002")).containsExactly(200, 429);
    assertThat(statusesFrom("192.0.2.1, 203.0.113.7", "192.0.2.2, 203.0.113.7", "203.0.113.8"))
        .containsExactly(200, 429, 200);
    assertThat(statusesFrom("192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"))
        .containsExactly(200, 429, 200);
    assertThat(statusesFrom("2001:db8:0:1::1", "[2001:DB8:0:1::2]:80", "2001:db8:0:2::1"))
        .containsExactly(200, 429, 200);
    assertThat(app.raw("GET", "/x", XFF + ": 192.0.2.50", XFF + ": 198.51.100.1")).isEqualTo(200);
    assertThat(app.raw("GET", "/x", XFF + ": 192.0.2.51", XFF + ": 198.51.100.1")).isEqualTo(429);
  }

  @Test
  void withNoProxyTrustedTheHeaderIsIgnoredAndExemptsNobody() throws Exception {
    try (Logs logs = new Logs("dev.sluice")) {
      deploy("limit = 1/min", "exempt = private");
      assertThat(statusesFrom("192.0.2.1, 203.0.113.7", "192.0.2.2, 203.0.113.7", "203.0.113.8"))
          .containsExactly(200, 429, 429);
      assertThat(app.statuses(2, "/x")).as("the peer itself is exempt").containsOnly(200);
      assertThat(logs.containing("is not in trusted-proxies")).hasSize(1);
    }
  }

  @Test
  void anAbsentKeyFallsBackToTheAddressAndCannotPoseAsOne() throws Exception {
    deploy("limit = 1/min", "key = header:X-Key", PROXY);
    assertThat(
            List.of(
                app.status("/x", XFF, "192.0.2.1"),
                app.status("/x", XFF, "192.0.2.2"),
                app.status("/x", XFF, "192.0.2.1", "X-Key", " "),
                app.status("/x", XFF, "192.0.2.3", "X-Key", "192.0.2.4"),
                app.status("/x", XFF, "192.0.2.4")))
        .containsExactly(200, 200, 429, 200, 200);
  }

  @Test
  void cookiesAndQueriesAreKeysHoweverTheyAreEncoded() throws Exception {
    deploy("limit = 1/min", "key = cookie:sid | query:key");
    assertThat(app.status("/x", "Cookie", "a=1; sid=abc")).isEqualTo(200);
    assertThat(app.status("/x", "Cookie", "sid=\"abc\"")).isEqualTo(429);
    assertThat(app.status("/x?key=abc")).isEqualTo(200);
    assertThat(app.status("/x?a=1&%6bey=%61bc")).isEqualTo(429);
  }

  @Test
  void aDecoyBeforeAKeyEarnsNoFreshAllowance() throws Exception {
    deploy("limit = 1/min", "key = cookie:sid | query:key");
    assertThat(app.status("/x?key=decoy1&key=abc")).isEqualTo(200);
    assertThat(app.status("/x?key=decoy2&key=abc")).isEqualTo(429);
    assertThat(app.status("/x", "Cookie", "sid=decoy3; sid=abc")).isEqualTo(429);
  }

  @Test
  void noSpellingOfAPathEscapesItsRule() throws Exception {
    deploy("limit = 1/min", "path = /login");
    for (String path :
        List.of(
            "/login", "/login/", "/login;x=1", "/%6cogin", "/login?x=1", "//login", "/;x/login")) {
      assertThat(app.raw("GET", path)).as(path).isLessThan(500);
    }
    assertThat(Probe.HANDLED).hasValue(1);
    assertThat(app.statuses(2, "/login-help")).containsOnly(200);
  }

  @Test
  void onlyTheExcludedPathIsExcluded() throws Exception {
    deploy("limit = 1/min", "exclude = /health, /static/*, *.css");
    for (String path :
        List.of("/health", "/health/", "/static", "/static/a/b", "/a/site.css", "/x")) {
      assertThat(app.status(path)).as(path).isEqualTo(200);
    }
    for (String path :
        List.of("/healthy", "/health/x", "/x;.css", "/x?.css", "/health%3Bx", "/Health")) {
      assertThat(app.raw("GET", path)).as(path).isEqualTo(429);
    }
  }

  @Test
  void aPatternWithAVariableIsOneCountUnlessTheVariableIsTheKey() throws Exception {
    deploy(
        "rule.all.limit = 1/min",
        "rule.all.path = /users/{id}",
        "rule.each.limit = 1/min",
        "rule.each.path = /teams/{id}/*",
        "rule.each.key = path:id");
    assertThat(
            Stream.of("/users/1", "/users/2", "/teams/1/a", "/teams/2/a", "/teams/%31/b")
                .map(path -> app.status(path)))
        .containsExactly(200, 429, 200, 200, 429);
  }

  @Test
  void aRuleForGetCoversHeadButNotPost() throws Exception {
    deploy("limit = 1/min", "methods = get");
    app.with().head("/x").then().statusCode(200);
    app.with().head("/x").then().statusCode(429);
    app.with().post("/x").then().statusCode(200);
  }

  @Test
  void strangeTextFromAClientIsNeverAServerError() throws Exception {
    deploy("limit = 1000/min", "key = cookie:a + header:X-Key + ip", PROXY, "exempt = 10.0.0.0/8");
    for (String text :
        List.of(
            "",
            ",",
            "\"",
            "[",
            "[]:",
            "::::",
            "1.2.3.4.5",
            "%",
            "\u00ff\u00fe",
            "unknown",
            ",".repeat(2_000),
            "1.1.1.1,".repeat(250))) {
      assertThat(app.raw("GET", "/x", XFF + ": " + text, "X-Key: " + text, "Cookie: a=" + text))
          .as(text)
          .isIn(200, 400);
    }
  }

  @Test
  void aWrongConfigurationStopsStartUpAndListsEveryFault() {
    Throwable thrown =
        catchThrowable(
            () -> deploy("limit = 10r/s", "trusted-proxy = 10.0.0.0/8", "bucketRequests = 50"));
    assertThat(Logs.messages(thrown))
        .contains("write 10/s", "did you mean trusted-proxies?", "write limit = 50/60s");
  }

  @Test
  void costsAreChargedWholeOrNotAtAll() throws Exception {
    deploy("limit = 10/min", "cost = attribute:cost");
    assertThat(app.statuses(3, "/x", "X-Cost", "4")).containsExactly(200, 200, 429);
    app.get("/x", "X-Cost", "1").then().statusCode(200).header(REMAINING, "1");
    Response never = app.get("/x", "X-Cost", "11");
    assertThat(never.statusCode()).isEqualTo(429);
    assertThat(never.header(RETRY_AFTER)).isNull();
    assertThat(app.statuses(2, "/x", "X-Cost", "-5"))
        .as("no valid number costs 1")
        .containsExactly(200, 429);
  }

  @Test
  void aCalendarQuotaStartsAfreshAtMidnight() throws Exception {
    deploy("limit = 2/calendar-month");
    Probe.at(Instant.parse("2030-01-31T23:59:00Z"));
    assertThat(app.statuses(2, "/x")).containsOnly(200);
    app.get("/x").then().statusCode(429).header(RETRY_AFTER, "60");
    Probe.at(Instant.parse("2030-02-01T00:00:00Z"));
    app.get("/x").then().statusCode(200).header(REMAINING, "1");
  }

  @Test
  void anUpgradeAppliesAtOnceAndKeepsTheUsage() throws Exception {
    deploy("key = user", "limit = 2/min", "plan = role:pro, team", "limit.pro = 5/min");
    assertThat(app.statuses(3, "/x", "X-User", "ann")).containsExactly(200, 200, 429);
    assertThat(app.statuses(4, "/x", "X-User", "ann", "X-Role", "pro"))
        .containsExactly(200, 200, 200, 429);
  }

  @Test
  void failedAuthenticationCountsAgainstTheAddressRule() throws Exception {
    deploy("rule.guard.limit = 4/min", "rule.each.limit = 1/min", "rule.each.key = user");
    assertThat(app.statuses(2, "/x", "X-User", "ann")).containsExactly(200, 429);
    assertThat(app.statuses(3, "/x", "X-User", "intruder")).containsExactly(401, 401, 429);
  }

  @Test
  void refundedRequestsCostNothingAndParallelFailuresCannotSlipIn() throws Exception {
    deploy("limit = 3/15m", "refund = 2xx");
    assertThat(app.statuses(10, "/x")).containsOnly(200);
    Probe.await("the last refund is in", () -> Probe.FINISHED.get() == 10);
    Probe.HANDLED.set(0);
    assertThat(Running.inParallel(20, i -> app.request("/x?status=401"))).containsOnly(401, 429);
    assertThat(Probe.HANDLED).hasValue(3);
  }

  @Test
  void anExceptionIsRefundedAsA500() throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    for (int i = 1; i <= 3; i++) {
      int sent = i;
      assertThat(app.status("/x?do=throw")).isEqualTo(500);
      Probe.await("the refund is in", () -> Probe.FINISHED.get() == sent);
    }
    assertThat(app.statuses(2, "/x")).containsExactly(200, 429);
  }

  @Test
  void aLockoutIsNotExtended() throws Exception {
    deploy("limit = 3/min", "lockout = 15m");
    assertThat(app.statuses(3, "/x")).containsOnly(200);
    assertThat(getAt(0).header(RETRY_AFTER)).isEqualTo("900");
    assertThat(getAt(120).header(RETRY_AFTER)).isEqualTo("780");
    getAt(901).then().statusCode(200).header(REMAINING, "2");
  }

  @Test
  void aDryRunRefusesNothingAndShowsInNoHeader() throws Exception {
    deploy("rule.live.limit = 5/min", "rule.trial.limit = 2/min", "rule.trial.mode = dry-run");
    for (int i = 0; i < 4; i++) {
      app.get("/x").then().statusCode(200).header(LIMIT, "5");
    }
    assertThat(Console.counts("trial").wouldRefuse()).isEqualTo(2);
  }

  @Test
  void thePaidApiRecipeHasPlansCostsRefundsAndAGuard() throws Exception {
    deploy("config = classpath:recipes/paid-api.properties");
    app.get("/api/export?status=503", "X-User", "ann")
        .then()
        .statusCode(503)
        .header(REMAINING, "0");
    Probe.await("the refund is in", () -> Probe.FINISHED.get() == 1);
    app.get("/api/export", "X-User", "ann").then().statusCode(200).header(LIMIT, "20");
    app.get("/api/items", "X-User", "ann").then().statusCode(429).header(RETRY_AFTER, "1");
    app.get("/api/items", "X-User", "bob").then().statusCode(200).header(REMAINING, "19");
    app.get("/api/export", "X-User", "ann", "X-Plan", "pro")
        .then()
        .statusCode(200)
        .header(LIMIT, "200")
        .header(REMAINING, "160");

    for (int export = 1; export <= 500; export++) {
      Probe.at(4.0 * export);
      assertThat(app.raw("GET", "/api/export", "X-User: cy")).isEqualTo(200);
    }
    Probe.at(Instant.parse("2030-01-31T23:00:00Z"));
    app.get("/api/items", "X-User", "cy")
        .then()
        .statusCode(429)
        .header(LIMIT, "10000")
        .header(RETRY_AFTER, "3600");
    assertThat(app.status("/api/items", "X-User", "cy", "X-Plan", "pro")).isEqualTo(200);

    Probe.at(Instant.parse("2030-02-01T00:00:00Z"));
    assertThat(app.status("/api/items", "X-User", "cy")).isEqualTo(200);
    assertThat(Running.inParallel(220, i -> app.request("/api/items").header("X-User", "intruder")))
        .filteredOn(status -> status == 401)
        .hasSize(199);
  }

  @Test
  void theLoginRecipeLocksOutANameFromAnAddressUntilSupportLiftsIt() throws Exception {
    deploy("config = classpath:recipes/login.properties", PROXY);
    for (int i = 0; i < 7; i++) {
      formLogin("192.0.2.1", "alice", "typo");
      assertThat(formLogin("192.0.2.1", "alice", "wonderland").asString()).isEqualTo("welcome");
    }
    assertThat(
            Stream.of("alice", "ALICE", "+Al+ice+")
                .map(name -> formLogin("192.0.2.1", name, "guess").statusCode()))
        .containsOnly(200);
    List<Integer> guesses =
        Running.inParallel(
            20,
            i ->
                app.request("/recipe/api/login")
                    .header(XFF, "192.0.2.1")
                    .header("Content-Type", "application/json")
                    .POST(
                        java.net.http.HttpRequest.BodyPublishers.ofString(
                            "{\"name\":\"Alice\",\"password\":\"guess\"}")));
    assertThat(guesses).containsOnly(401, 429).filteredOn(status -> status == 401).hasSize(2);

    Probe.at(16 * 60);
    formLogin("192.0.2.1", "alice", "wonderland").then().statusCode(429).header(RETRY_AFTER, "840");
    assertThat(formLogin("192.0.2.2", "alice", "wonderland").asString()).isEqualTo("welcome");
    assertThat(formLogin("192.0.2.1", "bob", "builder").asString()).isEqualTo("welcome");

    app.with("X-User", "sam").post("/recipe/unlock?name=Alice").then().statusCode(403);
    app.with("X-User", "sam", "X-Role", "support")
        .post("/recipe/unlock?name=Alice")
        .then()
        .statusCode(204);
    assertThat(formLogin("192.0.2.1", "alice", "wonderland").asString()).isEqualTo("welcome");
  }

  private Response formLogin(String address, String name, String password) {
    return app.with(XFF, address)
        .contentType("application/x-www-form-urlencoded")
        .body("name=" + name + "&password=" + password)
        .post("/recipe/login");
  }

  @Test
  void theShopRecipeKeepsItsThreePartsApart() throws Exception {
    deploy("config = classpath:recipes/shop.properties");
    app.get("/page").then().header(LIMIT, "300");
    assertThat(app.get("/static/site.css").header(LIMIT)).isNull();
    app.get("/api/export", "X-User", "ann").then().header(LIMIT, "20").header(REMAINING, "0");
    for (int i = 0; i < 10; i++) {
      app.with().post("/login").then().statusCode(200).header(LIMIT, "300");
    }
    app.with().post("/login").then().statusCode(429).header(RETRY_AFTER, "1800");
  }
}
