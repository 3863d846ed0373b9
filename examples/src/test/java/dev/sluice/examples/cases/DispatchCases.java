package dev.sluice.examples.cases;

import static dev.sluice.examples.harness.Deploying.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.War;
import io.restassured.response.Response;
import jakarta.servlet.DispatcherType;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What the filter does with the Servlet API's own ways to route and to end a request.
public interface DispatchCases extends WarCases {
  @ParameterizedTest
  @CsvSource({"forward, 200", "include, 200", "dispatch, 200", "async, 200", "throw, 500"})
  default void aRequestIsChargedOnceHoweverItIsDispatched(String how, int status) throws Exception {
    deploy(
        new War().sluice("limit", settings("limit = 2/min"), DispatcherType.values()).errorPage());
    assertThat(app().statuses(3, "/x?do=" + how)).containsExactly(status, status, 429);
  }

  @Test
  default void aForwardToALimitedPathIsLimitedWhereTheFilterSeesForwards() throws Exception {
    deploy(
        new War()
            .sluice("limit", settings("limit = 1/min", "path = /other"), DispatcherType.values()));
    assertThat(app().statuses(2, "/x?do=forward")).containsExactly(200, 429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"do=send-error&status=404", "do=throw", "do=flush"})
  default void theHeadersSurviveWhateverTheServletDoes(String query) throws Exception {
    deploy("limit = 5/min");
    app().get("/x?" + query).then().header(LIMIT, "5").header(REMAINING, "4");
  }

  @Test
  default void aRefusalKeepsTheHeadersOfEarlierFilters() throws Exception {
    deploy("limit = 1/min");
    app().get("/x");
    app().get("/x").then().statusCode(429).header("X-Earlier", "stays");
  }

  @Test
  default void aRefusalCanGoToTheErrorPage() throws Exception {
    deploy(
        new War()
            .sluice(
                "limit",
                settings("limit = 1/min", "refusal.error-page = true"),
                DispatcherType.values())
            .errorPage());
    app().get("/x");
    Response refusal = app().get("/x");
    refusal.then().statusCode(429).header(RETRY_AFTER, "60");
    assertThat(refusal.asString()).isEqualTo("error page");
  }

  @Test
  default void dotSegmentsNeitherEscapeARuleNorEarnAnExclude() throws Exception {
    deploy("limit = 1/min", "exclude = /static/*");
    for (String path : List.of("/x", "/static/../x", "/static/..;/x", "/static/%2e%2E/x", "/./x")) {
      assertThat(app().raw("GET", path)).as(path).isLessThan(500);
    }
    assertThat(Probe.HANDLED).hasValue(1);
  }

  @Test
  default void dotsThatAFrameworkWouldNotResolveLeadOutOfNoRule() throws Exception {
    deploy("path = /api/*", "limit = 1/min", "exclude = /api/open/*");
    assertThat(app().raw("GET", "/api/a")).isEqualTo(200);
    assertThat(app().raw("GET", "/api/../x")).isEqualTo(429);
    assertThat(app().raw("GET", "/api/a/../open/x")).isEqualTo(429);
    assertThat(app().raw("GET", "/api/open/x")).isEqualTo(200);
  }

  @Test
  default void suchDotsDecideNoConditionInTheClientsFavour() throws Exception {
    deploy("limit = 1/min", "when = path is /api/*", "unless = path is /api/open/*");
    assertThat(app().raw("GET", "/api/a")).isEqualTo(200);
    assertThat(app().raw("GET", "/api/../x")).isEqualTo(429);
    assertThat(app().raw("GET", "/api/a/../open/x")).isEqualTo(429);
    assertThat(app().raw("GET", "/api/open/x")).isEqualTo(200);
    assertThat(app().raw("GET", "/x/../y")).isEqualTo(200);
  }

  @Test
  default void aQueryThatTheContainerCannotReadIsNoServerErrorToRefund() throws Exception {
    deploy("limit = 2/h", "refund = 5xx");
    for (int i = 0; i < 2; i++) {
      // Before Servlet 6.1, a container may skip the parameter.
      assertThat(app().raw("GET", "/x?a=%zz")).isIn(400, 200);
    }
    assertThat(app().raw("GET", "/x")).isEqualTo(429);
  }

  @Test
  default void theApplicationReadsTheDecisionAndTheClient() throws Exception {
    deploy("algorithm = leaky-bucket", "limit = 10/s, 10000/day", PROXY, "exclude = /free");
    assertThat(
            IntStream.range(0, 3)
                .mapToObj(i -> app().get("/x?do=tell", XFF, "2001:DB8::0:1").asString()))
        .containsExactly("2001:db8::1 15 PT0S", "2001:db8::1 14 PT0.1S", "2001:db8::1 13 PT0.2S");
    assertThat(app().get("/free?do=tell").asString()).isEqualTo("127.0.0.1 none");
  }

  @ParameterizedTest
  @CsvSource({
    "do=async&status=503, 503",
    "do=dispatch&status=503, 503",
    "do=time-out, 500",
    "do=send-error&status=502, 502"
  })
  default void aRefundFollowsTheStatusThatIsSentInTheEnd(String query, int status)
      throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    assertThat(app().status("/x?" + query)).isEqualTo(status);
    awaitEnded(1);
    assertThat(app().status("/x?do=async")).isEqualTo(200);
    awaitEnded(2);
    assertThat(app().status("/x")).isEqualTo(429);
  }

  @ParameterizedTest
  @CsvSource({"GET, flood, 0", "POST, read, 100"})
  default void aClientThatDisconnectsKeepsItsCharge(String method, String how, int length)
      throws Exception {
    deploy("limit = 1/min", "refund = 2xx, 4xx, 5xx");
    Socket socket = app().open(method, "/x?do=" + how, "Content-Length: " + length);
    Probe.await("the servlet runs", () -> Probe.HANDLED.get() == 1);
    socket.close();
    awaitEnded(1);
    assertThat(app().status("/x")).isEqualTo(429);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 503})
  default void theHeadersOutliveAResetOfTheResponse(int status) throws Exception {
    deploy("limit = 5/min");
    app()
        .get("/x?do=reset&status=" + status)
        .then()
        .statusCode(status)
        .header(LIMIT, "5")
        .header(REMAINING, "4");
  }

  @Test
  default void aChargeAfterTheRequestWentAsynchronousSettlesLikeAnyOther() throws Exception {
    deploy(
        "rule.code.path = none",
        "rule.code.limit = 2/15m",
        "rule.code.refund = 2xx",
        "rule.code.lockout = 30m");
    for (int status : List.of(200, 200, 200, 401, 401)) {
      assertThat(settledStatus("GET", "/x?do=charge-async&status=" + status)).isEqualTo(status);
    }
    assertThat(app().get("/x?do=charge").asString())
        .isEqualTo("refused, 0 left, retry after 1800 s");
  }

  @ParameterizedTest
  @CsvSource({"/, /", "/docs, /docs/"})
  default void aFoldersRuleCoversItsWelcomeFile(String pattern, String path) throws Exception {
    War war =
        War.withoutClasses()
            .sluice("limit", settings("limit = 1/min", "path = " + pattern))
            .xml("<welcome-file-list><welcome-file>index.html</welcome-file></welcome-file-list>")
            .file(path.substring(1) + "index.html", "home")
            .file("other.html", "other");
    start(servingFiles(war).unpacked());
    assertThat(app().get(path).asString()).isEqualTo("home");
    assertThat(app().status(path)).isEqualTo(429);
    assertThat(app().status("/other.html")).isEqualTo(200);
  }

  @Test
  default void explainResolvesDotSegmentsAsTheContainerDoes() throws Exception {
    deploy("limit = 5/min", "exclude = /static/*");
    assertThat(app().raw("GET", "/static/../x")).isEqualTo(200);
    assertThat(Console.bean().explain("GET", "/static/../x", "127.0.0.1", "")).contains("4 of 5");
  }
}
