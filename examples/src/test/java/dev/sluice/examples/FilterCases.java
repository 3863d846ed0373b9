package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.War;
import io.restassured.response.Response;
import jakarta.servlet.DispatcherType;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the filter does with the Servlet API's own ways. */
abstract class FilterCases extends HttpCases {
  private static final String ERROR_PAGE = "<error-page><location>/error</location></error-page>";

  @Override
  protected abstract Container platform();

  private void deploy(War war) throws Exception {
    app = platform().deploy(war.servlets().packed());
  }

  private void awaitFinished(int requests) {
    Probe.await("the request has ended", () -> Probe.FINISHED.get() == requests);
  }

  @ParameterizedTest
  @CsvSource({"forward, 200", "include, 200", "dispatch, 200", "async, 200", "throw, 500"})
  void aRequestIsChargedOnceHoweverItIsDispatched(String how, int status) throws Exception {
    deploy(
        new War()
            .sluice("limit", settings("limit = 2/min"), DispatcherType.values())
            .xml(ERROR_PAGE));
    assertThat(app.statuses(3, "/x?do=" + how)).containsExactly(status, status, 429);
  }

  @Test
  void aForwardToALimitedPathIsLimitedWhereTheFilterSeesForwards() throws Exception {
    deploy(
        new War()
            .sluice("limit", settings("limit = 1/min", "path = /other"), DispatcherType.values()));
    assertThat(app.statuses(2, "/x?do=forward")).containsExactly(200, 429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"do=send-error&status=404", "do=throw", "do=flush"})
  void theHeadersSurviveWhateverTheServletDoes(String query) throws Exception {
    deploy("limit = 5/min");
    app.get("/x?" + query).then().header(LIMIT, "5").header(REMAINING, "4");
  }

  @Test
  void aRefusalKeepsTheHeadersOfEarlierFilters() throws Exception {
    deploy("limit = 1/min");
    app.get("/x");
    app.get("/x").then().statusCode(429).header("X-Earlier", "stays");
  }

  @Test
  void aRefusalCanGoToTheErrorPage() throws Exception {
    deploy(
        new War()
            .sluice(
                "limit",
                settings("limit = 1/min", "refusal.error-page = true"),
                DispatcherType.values())
            .xml(ERROR_PAGE));
    app.get("/x");
    Response refusal = app.get("/x");
    refusal.then().statusCode(429).header(RETRY_AFTER, "60");
    assertThat(refusal.asString()).isEqualTo("error page");
  }

  @Test
  void twoFiltersChargeASharedRuleOnceAndTheirOwnApart() throws Exception {
    deploy(
        new War()
            .sluice("one", settings("rule.api.limit = 4/min", "limit = 9/min"))
            .sluice("two", settings("rule.api.limit = 4/min", "limit = 8/min")));
    assertThat(app.get("/x").headers().getValues(REMAINING)).containsExactly("3");
    assertThat(app.statuses(4, "/x")).containsExactly(200, 200, 200, 429);
  }

  @Test
  void twoDifferentRulesOfOneNameBothApply() throws Exception {
    deploy(
        new War()
            .sluice("one", settings("rule.api.limit = 4/min"))
            .sluice("two", settings("rule.api.limit = 2/min")));
    assertThat(app.statuses(3, "/x")).containsExactly(200, 200, 429);
  }

  @Test
  void dotSegmentsNeitherEscapeARuleNorEarnAnExclude() throws Exception {
    deploy("limit = 1/min", "exclude = /static/*");
    for (String path : List.of("/x", "/static/../x", "/static/..;/x", "/static/%2e%2E/x", "/./x")) {
      assertThat(app.raw("GET", path)).as(path).isLessThan(500);
    }
    assertThat(Probe.HANDLED).hasValue(1);
  }

  @Test
  void aQueryThatTheContainerCannotReadIsNoServerErrorToRefund() throws Exception {
    deploy("limit = 2/h", "refund = 5xx");
    assertThat(
            List.of(app.raw("GET", "/x?a=%zz"), app.raw("GET", "/x?a=%zz"), app.raw("GET", "/x")))
        .containsExactly(400, 400, 429);
  }

  @Test
  void theApplicationReadsTheDecisionAndTheClient() throws Exception {
    deploy("algorithm = leaky-bucket", "limit = 10/s, 10000/day", PROXY, "exclude = /free");
    assertThat(
            IntStream.range(0, 3)
                .mapToObj(i -> app.get("/x?do=tell", XFF, "2001:DB8::0:1").asString()))
        .containsExactly("2001:db8::1 15 PT0S", "2001:db8::1 14 PT0.1S", "2001:db8::1 13 PT0.2S");
    assertThat(app.get("/free?do=tell").asString()).isEqualTo("127.0.0.1 none");
  }

  @ParameterizedTest
  @CsvSource({
    "do=async&status=503, 503",
    "do=dispatch&status=503, 503",
    "do=time-out, 500",
    "do=send-error&status=502, 502"
  })
  void aRefundFollowsTheStatusThatIsSentInTheEnd(String query, int status) throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    assertThat(app.status("/x?" + query)).isEqualTo(status);
    awaitFinished(1);
    assertThat(app.status("/x?do=async")).isEqualTo(200);
    awaitFinished(2);
    assertThat(app.status("/x")).isEqualTo(429);
  }

  @ParameterizedTest
  @CsvSource({"GET, flood, 0", "POST, read, 100"})
  void aClientThatDisconnectsKeepsItsCharge(String method, String how, int length)
      throws Exception {
    deploy("limit = 1/min", "refund = 2xx, 4xx, 5xx");
    Socket socket = app.open(method, "/x?do=" + how, "Content-Length: " + length);
    Probe.await("the servlet runs", () -> Probe.HANDLED.get() == 1);
    socket.close();
    awaitFinished(1);
    assertThat(app.status("/x")).isEqualTo(429);
  }

  @Test
  void aPropertiesFileAloneGivesAStageOnEachSideOfAuthentication() throws Exception {
    String recipe = Files.readString(Path.of("target/classes/recipes/paid-api.properties"));
    // Periods long enough for the system's clock.
    deploy(
        new War()
            .authentication()
            .file(
                "WEB-INF/sluice.properties",
                recipe.replace("200/s", "6/h").replace("/s burst", "/h burst")));
    assertThat(app.statuses(2, "/api/export", "X-User", "ann")).containsExactly(200, 429);
    assertThat(app.status("/api/export", "X-User", "bob")).isEqualTo(200);
    assertThat(app.status("/api/export", "X-User", "ann", "X-Plan", "pro")).isEqualTo(200);
    assertThat(app.statuses(3, "/api/items", "X-User", "intruder")).containsExactly(401, 401, 429);
    assertThat(app.status("/page?do=async")).isEqualTo(200);
  }

  @Test
  void aDeclaredFilterWithNoSettingsReadsTheFileAndIsTheOnlyStage() throws Exception {
    deploy(new War().sluice("limit", Map.of()).file("WEB-INF/sluice.properties", "limit = 2/min"));
    assertThat(app.statuses(3, "/x")).containsExactly(200, 200, 429);
    assertThat(Console.names())
        .singleElement()
        .hasToString("dev.sluice:type=RateLimits,application=/app,name=limit");
  }

  @Test
  void inlineSettingsOverrideTheFile() throws Exception {
    deploy(
        new War()
            .sluice("limit", settings("config = /WEB-INF/limits.properties", "limit = 3/min"))
            .file("WEB-INF/limits.properties", "limit = 9/min\nexclude = /free"));
    app.get("/x").then().header(LIMIT, "3");
    assertThat(app.get("/free").header(LIMIT)).isNull();
  }

  @Test
  void theJarsAloneSwitchNothingOn() throws Exception {
    deploy(new War());
    assertThat(app.get("/x").header(LIMIT)).isNull();
    assertThat(Console.names()).isEmpty();
  }

  @Test
  void aFilterWithNoMappingOrNoRuleStopsStartUp() {
    String unmapped =
        "<filter><filter-name>lost</filter-name><filter-class>dev.sluice.servlet.RateLimitFilter</filter-class></filter>";
    assertThat(Logs.messages(catchThrowable(() -> deploy(new War().xml(unmapped)))))
        .contains("lost has no mapping");
    assertThat(Logs.messages(catchThrowable(() -> deploy(new War().sluice("empty", Map.of())))))
        .contains("there is no rule");
  }

  @Test
  void theTenantRecipeComputesItsKeyPlanCostAndRefusal() throws Exception {
    deploy(new War().filter("tenants", "dev.sluice.examples.recipes.TenantFilter", Map.of()));
    app.with().post("/tenants/acme/orders").then().header(LIMIT, "100").header(REMAINING, "95");
    app.with().post("/tenants/small/orders").then().header(REMAINING, "5");
    app.with().post("/tenants/small/orders").then().header(REMAINING, "0");
    Response refusal = app.get("/tenants/small");
    refusal.then().statusCode(429).contentType("application/json");
    assertThat(refusal.asString()).isEqualTo("{\"error\":\"slow_down\"}");
  }

  @Test
  void theExampleWarIsLimitedByItsWebXml() throws Exception {
    app = platform().deploy(Path.of("target/sluice-example.war"));
    assertThat(app.statuses(4, "/api-key", "X-Api-Key", "alice"))
        .containsExactly(200, 200, 200, 429);
    assertThat(app.status("/api-key", "X-Api-Key", "bob")).isEqualTo(200);
    app.get("/token-bucket").then().header(LIMIT, "5");
    app.get("/leaky-bucket").then().header(LIMIT, "4");
    app.get("/sliding-window").then().header(LIMIT, "5");
  }
}
