package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.RestPlatform;
import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.Authentication;
import dev.sluice.examples.rest.Resources.AllowOrigin;
import dev.sluice.examples.rest.Resources.Derived;
import dev.sluice.examples.rest.Resources.Gatekeeper;
import dev.sluice.examples.rest.Resources.Hidden;
import dev.sluice.examples.rest.Resources.Implementation;
import dev.sluice.examples.rest.Resources.Later;
import dev.sluice.examples.rest.Resources.Orders;
import dev.sluice.examples.rest.Resources.Plain;
import dev.sluice.examples.rest.Resources.Search;
import dev.sluice.examples.rest.Resources.Tree;
import dev.sluice.examples.rest.Resources.Users;
import dev.sluice.examples.rest.Resources.Wrong;
import dev.sluice.examples.rest.RestApplication;
import dev.sluice.jaxrs.RateLimitFeature;
import io.restassured.response.Response;
import java.net.Socket;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the feature does with Jakarta REST's own ways, on every runtime. */
abstract class FeatureCases extends HttpCases {
  final RateLimitFeature feature = RestApplication.feature();

  @Override
  protected abstract RestPlatform platform();

  final RestApplication application(String... lines) {
    return new RestApplication().settings(settings(lines)).with(feature, Authentication.class);
  }

  final void deploy(RestApplication application) throws Exception {
    app = platform().deploy(application);
  }

  final void awaitFinished(int requests) {
    Probe.await("the request has ended", () -> Probe.FINISHED.get() == requests);
  }

  final long remaining() {
    return feature.limits().look("default", "127.0.0.1").remaining();
  }

  private List<Integer> statusesOf(String... paths) {
    return Arrays.stream(paths).map(path -> app.status(path)).toList();
  }

  @Test
  void eachAnnotationIsOneCounterAndAMethodOverridesItsClass() throws Exception {
    deploy(application().with(Orders.class));
    assertThat(statusesOf("/orders/1", "/orders", "/orders/2")).containsExactly(200, 200, 429);
    assertThat(statusesOf("/orders/own", "/orders/own/", "/orders;x=1/own", "/orders/own"))
        .containsExactly(200, 200, 200, 429);
    assertThat(app.status("/orders/overload")).isEqualTo(200);
    assertThat(app.raw("HEAD", "/orders/own")).isEqualTo(429);

    assertThat(
            Stream.of("ann", "ann", "bob", "cy")
                .map(user -> app.status("/orders/twice", "X-User", user)))
        .as("the global rule is charged before authentication")
        .containsExactly(200, 429, 429, 429);

    assertThat(app.statuses(2, "/orders/dear/a")).containsOnly(200);
    app.get("/orders/dear/%61").then().statusCode(429).header(RETRY_AFTER, "30");
    assertThat(app.status("/orders/dear/a;x=1")).isEqualTo(429);
    assertThat(app.status("/orders/dear/b")).isEqualTo(200);
  }

  @Test
  void theNearestAnnotationAppliesWhereverItIsDeclared() throws Exception {
    deploy(application().with(Implementation.class, new Derived(), Tree.class));
    Map<String, String> expected =
        settings(
            "/contract/type = 11",
            "/contract/method = 12",
            "/contract/implementation = 13",
            "/derived = 14",
            "/derived/overridden = 15",
            "/tree/leaf = 16",
            "/tree/marked = 17",
            "/tree/marked/twig = 17",
            "/tree/orders = 2",
            "/tree/orders/own = 3",
            "/tree/subclass = 14",
            "/tree/subclass/overridden = 15",
            "/tree/proxy/type = 11",
            "/tree/proxy/method = 12");
    Map<String, String> found = new LinkedHashMap<>();
    for (String path : expected.keySet()) {
      Response response = app.get(path);
      found.put(
          path, response.statusCode() == 200 ? response.header(LIMIT) : response.statusLine());
    }
    assertThat(found).isEqualTo(expected);
    app.get("/derived").then().header(REMAINING, "11");
  }

  @Test
  void configuredRulesApplyBesideAnnotationsUnlessLifted() throws Exception {
    deploy(application("limit = 1/min").with(Orders.class));
    assertThat(app.statuses(3, "/orders/free")).containsOnly(200);
    assertThat(app.get("/orders/free").header(LIMIT)).isNull();
    assertThat(statusesOf("/orders/own", "/orders/own", "/orders/free"))
        .containsExactly(200, 429, 200);
  }

  @Test
  void allWhoNameARuleShareItsCount() throws Exception {
    deploy(
        application("rule.search.limit = 3/min", "rule.search.path = none")
            .with(Search.class, Plain.class));
    assertThat(statusesOf("/search/images", "/plain", "/search", "/search/images", "/search"))
        .containsExactly(200, 200, 200, 200, 429);
  }

  @Test
  void aLocatorsLimitCountsTheLookUpsThatFail() throws Exception {
    deploy(application().with(Users.class));
    assertThat(statusesOf("/users/nobody", "/users/broken")).containsExactly(404, 500);
    awaitFinished(2);
    assertThat(statusesOf("/users/nobody", "/users/ann")).containsOnly(429);
  }

  @Test
  void wrongAnnotationsStopStartUpAndNameTheirMethods() throws Exception {
    assertThat(Logs.messages(catchThrowable(() -> deploy(application().with(Wrong.class)))))
        .contains("Wrong.nginx()", "write 10/s", "Wrong.unknown()", "no rule is named missing");
    assertThat(Console.names()).isEmpty();
  }

  @Test
  void aSubResourceFoundAtRunTimeIsLimitedOrIfWronglyAnnotatedNotServed() throws Exception {
    deploy(application().with(Hidden.class));
    assertThat(app.statuses(2, "/hidden/wrong")).containsOnly(500);
    assertThat(app.statuses(3, "/hidden/good")).containsExactly(200, 200, 429);
    assertThat(Console.names()).hasSize(1);
  }

  @Test
  void noRuleAndNoAnnotationStopsStartUp() throws Exception {
    assertThat(Logs.messages(catchThrowable(() -> deploy(application().with(Plain.class)))))
        .contains("there is no rule");
    assertThat(Console.names()).isEmpty();
  }

  @Test
  void requestsThatReachNoMethodAreChargedAndRefusedLikeAnyOther() throws Exception {
    deploy(application("limit = 3/min").with(Plain.class, AllowOrigin.class));
    app.get("/unknown").then().statusCode(404).header(REMAINING, "2");
    app.with().post("/plain").then().statusCode(405).header(REMAINING, "1");
    app.with().options("/plain").then().statusCode(200).header(REMAINING, "0");
    Response usual = app.get("/plain");
    for (Response refusal :
        List.of(
            usual, app.get("/unknown"), app.with().post("/plain"), app.with().options("/plain"))) {
      refusal
          .then()
          .statusCode(429)
          .header(RETRY_AFTER, "60")
          .header("Access-Control-Allow-Origin", "https://app.example");
      assertThat(refusal.contentType()).isEqualTo("application/problem+json");
      assertThat(refusal.asString()).isEqualTo(usual.asString());
      assertThat(refusal.header("Allow")).isNull();
    }
    assertThat(app.raw("HEAD", "/unknown")).isEqualTo(429);
  }

  @Test
  void aRuleForHeadSeesTheHeadThatAGetMethodAnswers() throws Exception {
    deploy(application("limit = 1/min", "methods = HEAD").with(Plain.class));
    assertThat(
            List.of(app.raw("HEAD", "/plain"), app.raw("HEAD", "/plain"), app.raw("GET", "/plain")))
        .containsExactly(200, 429, 200);
  }

  @Test
  void whatHappensBeforeMatchingEscapesNoRule() throws Exception {
    deploy(application("limit = 2/min", "path = /plain").with(Plain.class, Gatekeeper.class));
    assertThat(app.status("/alias")).isEqualTo(200);
    assertThat(app.status("/plain", "X-Wrong-Password", "1")).isEqualTo(401);
    Response guess = app.get("/plain", "X-Wrong-Password", "1");
    assertThat(guess.statusCode()).isEqualTo(429);
    assertThat(guess.header("WWW-Authenticate")).isNull();
    assertThat(app.status("/alias")).isEqualTo(429);
  }

  @Test
  void anExceptionKeepsItsChargeAndItsHeaders() throws Exception {
    deploy("limit = 2/min");
    Response mapped = app.get("/x?do=throw-mapped&status=409");
    assertThat(mapped.statusCode()).isEqualTo(409);
    assertThat(mapped.headers().getValues(REMAINING)).containsExactly("1");
    Response unmapped = app.get("/x?do=throw");
    assertThat(unmapped.statusCode()).isEqualTo(500);
    assertThat(unmapped.headers().getValues(REMAINING)).containsExactly("0");
    assertThat(app.status("/x")).isEqualTo(429);
  }

  @Test
  void asynchronousResponsesHaveHeadersAndSettleOnTheirStatus() throws Exception {
    deploy(application("limit = 3/min", "refund = 5xx").with(Later.class));
    for (String path :
        List.of(
            "suspended?status=503",
            "stage?status=503",
            "suspended?status=500",
            "stage?status=500",
            "never")) {
      assertThat(app.status("/later/" + path)).as(path).isEqualTo(path.endsWith("500") ? 500 : 503);
      Probe.await(path + " is refunded", () -> remaining() == 3);
    }
    app.get("/later/suspended?status=200").then().statusCode(200).header(REMAINING, "2");
    app.get("/later/stage?status=200").then().statusCode(200).header(REMAINING, "1");
    awaitFinished(7);
    assertThat(app.statuses(2, "/later/stage?status=200")).containsExactly(200, 429);
  }

  @Test
  void aBodyThatCannotBeWrittenIsRefundedAsThe500ThatIsSent() throws Exception {
    deploy(application("limit = 3/min", "refund = 5xx").with(AnyPath.class));
    assertThat(app.status("/x?do=fail-writing")).isEqualTo(500);
    awaitFinished(1);
    assertThat(remaining()).isEqualTo(3);
  }

  @Test
  void aClientThatLeavesKeepsItsCharge() throws Exception {
    deploy(application("limit = 3/min", "refund = 2xx, 4xx, 5xx").with(AnyPath.class));
    try (Socket download = app.open("GET", "/x?do=flood")) {
      assertThat(download.getInputStream().read()).isEqualTo('H');
    }
    awaitFinished(1);
    assertThat(remaining()).isEqualTo(2);
    try (Socket upload = app.open("PUT", "/x", "Content-Length: 1000")) {
      upload.getOutputStream().write(new byte[10]);
      Probe.await("the upload has begun", () -> Probe.HANDLED.get() == 2);
    }
    awaitFinished(2);
    assertThat(remaining()).isEqualTo(1);
  }

  @Test
  void aResourceReadsItsDecisionAndItsClient() throws Exception {
    deploy("limit = 5/min", PROXY);
    assertThat(app.get("/x?do=tell").asString()).isEqualTo("127.0.0.1 4");
    assertThat(app.get("/x?do=tell", XFF, "192.0.2.1").asString()).isEqualTo("192.0.2.1 4");
  }

  @Test
  void aRefusalHasOneAllowedOriginBesideTheApplicationsCorsFilter() throws Exception {
    deploy(
        application("limit = 1/min", "cors-origins = https://app.example")
            .with(Plain.class, AllowOrigin.class));
    app.get("/plain");
    assertThat(
            app.get("/plain", "Origin", "https://app.example")
                .headers()
                .getValues("Access-Control-Allow-Origin"))
        .hasSize(1);
  }

  @Test
  void anOperatorChangesTheFileAndUnblocksAClientAndAStopReleasesAll(
      @TempDir java.nio.file.Path folder) throws Exception {
    java.nio.file.Path file =
        Files.writeString(folder.resolve("sluice.properties"), "limit = 1/min\nmode = dry-run");
    deploy(
        new RestApplication()
            .settings(settings("config = " + file))
            .with(RateLimitFeature.class, Plain.class, Orders.class));
    assertThat(app.statuses(2, "/plain")).containsOnly(200);
    Files.writeString(file, "limit = 1/min");
    Console.bean().reload();
    assertThat(app.status("/plain")).isEqualTo(429);
    Console.bean().reset("default", "127.0.0.1");
    assertThat(app.status("/plain")).isEqualTo(200);
    assertThat(Console.bean().getRules())
        .anyMatch(counts -> counts.rule().startsWith("orders.own."));
    assertThat(isWatchingAFile()).isTrue();

    app.close();
    app = null;
    assertThat(Console.names()).isEmpty();
    Probe.await("the thread has ended", () -> !isWatchingAFile());
  }

  private static boolean isWatchingAFile() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("sluice-reload"));
  }

  @Test
  void theFeatureCanBeClosedByHand() throws Exception {
    deploy(application().with(Orders.class));
    assertThat(Console.names()).hasSize(1);
    feature.close();
    assertThat(Console.names()).isEmpty();
  }
}
