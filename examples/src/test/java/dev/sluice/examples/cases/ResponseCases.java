package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Probe;
import io.restassured.response.Response;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/// What a client is told: the limit headers, refusals and CORS.
public interface ResponseCases extends Cases {
  @Test
  default void aRefusalIsTheSameOnEveryPlatform() throws Exception {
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
  default void aBrowserGetsAPageThatRepeatsNothingItSent() throws Exception {
    deploy("limit = 1/min");
    app().get("/x");
    Response page = app().get("/marker?q=marker", "Accept", "text/html,marker/marker");
    assertThat(page.contentType()).isEqualToIgnoringCase("text/html;charset=utf-8");
    assertThat(page.asString()).contains("<h1>Too Many Requests</h1>").doesNotContain("marker");
  }

  @Test
  default void theRefusalCanBeReworded() throws Exception {
    deploy(
        "rule.api.limit = 1/min",
        "refusal.status = 503",
        "refusal.body = {rule}: später, in {retry-after} s",
        "reset-format = seconds");
    assertThat(app().get("/x").header(RESET)).isEqualTo("60");
    Response refusal = getAt(15);
    assertThat(refusal.statusCode()).isEqualTo(503);
    assertThat(refusal.contentType()).isEqualToIgnoringCase("text/plain;charset=utf-8");
    assertThat(refusal.asString()).isEqualTo("api: später, in 45 s");
  }

  @Test
  default void aRefusalDescribesTheLimitWithTheLongestWait() throws Exception {
    deploy("limit = 2/10s, 3/min");
    assertThat(getAt(0).header(LIMIT)).isEqualTo("2");
    Probe.at(11);
    assertThat(app().statuses(2, "/x")).containsOnly(200);
    app().get("/x").then().statusCode(429).header(LIMIT, "3").header(RETRY_AFTER, "49");
  }

  @Test
  default void ietfHeadersNameTheRuleAndTheTimeUntilMore() throws Exception {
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
  default void aRuleWithNoHeadersStillSaysWhenToRetry() throws Exception {
    deploy("limit = 1/min", "headers = none");
    assertThat(app().get("/x").header(LIMIT)).isNull();
    Response refusal = app().get("/x");
    assertThat(refusal.header(LIMIT)).isNull();
    assertThat(refusal.header(RETRY_AFTER)).isEqualTo("60");
  }

  @Test
  default void preflightsSkipTheRulesUnlessTheyCarryCredentials() throws Exception {
    deploy("limit = 2/min");
    String[] preflight = {"Origin: https://a.example", "Access-Control-Request-Method: POST"};
    List<Integer> posts = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      assertThat(app().raw("OPTIONS", "/x", preflight)).isEqualTo(200);
      posts.add(app().with().post("/x").statusCode());
    }
    assertThat(posts).containsExactly(200, 200, 429);
    assertThat(app().raw("OPTIONS", "/x", preflight[0], preflight[1], "Authorization: Basic eDp5"))
        .isEqualTo(429);
    for (int i = 3; i < 600; i++) {
      assertThat(app().raw("OPTIONS", "/x", preflight)).isEqualTo(200);
    }
    assertThat(app().raw("OPTIONS", "/x", preflight)).as("their own limit").isEqualTo(429);
  }

  @Test
  default void onlyConfiguredOriginsMayReadARefusal() throws Exception {
    deploy("limit = 1/min", "cors-origins = https://App.example/");
    assertThat(
            app()
                .get("/x", "Origin", "https://app.example")
                .header("Access-Control-Expose-Headers"))
        .contains(REMAINING);
    Response refusal = app().get("/x", "Origin", "https://app.example");
    assertThat(refusal.header("Access-Control-Allow-Origin")).isEqualTo("https://app.example");
    assertThat(refusal.headers().getValues("Access-Control-Expose-Headers"))
        .singleElement()
        .asString()
        .contains(RETRY_AFTER);
    assertThat(
            app()
                .get("/x", "Origin", "https://other.example")
                .header("Access-Control-Allow-Origin"))
        .isNull();
  }

  @Test
  default void everyAnswerThatDependsOnTheOriginSaysSo() throws Exception {
    deploy("limit = 3/min", "cors-origins = https://app.example");
    // A cache must not give a script the copy that was made for no origin, or for another.
    for (int status : List.of(200, 429)) {
      for (Response answer :
          List.of(
              app().get("/x", "Origin", "https://app.example"),
              app().get("/x", "Origin", "https://other.example"),
              app().get("/x"))) {
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(answer.headers().getValues("Vary")).containsExactly("Origin");
      }
    }
  }

  @Test
  default void aRefusalsTitleFitsItsStatus() throws Exception {
    deploy("limit = 1/min", "refusal.status = 403");
    app().get("/x");
    assertThat(app().get("/x").asString()).contains("\"title\":\"Forbidden\"", "\"status\":403");
    assertThat(app().get("/x", "Accept", "text/html").asString()).contains("<h1>Forbidden</h1>");
  }
}
