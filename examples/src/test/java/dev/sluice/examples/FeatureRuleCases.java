package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.rest.Forms;
import dev.sluice.examples.rest.Metered;
import dev.sluice.examples.rest.Resources.Plain;
import io.restassured.response.Response;
import org.junit.jupiter.api.Test;

/// Rules that read a form, a condition or the end of a response, on every runtime.
abstract class FeatureRuleCases extends FeatureCases {
  final Response post(String path, String form) {
    return app.with("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
        .body(form)
        .post(path);
  }

  @Test
  void aFormFieldIsAKeyAndTheResourceStillReadsTheWholeForm() throws Exception {
    deploy(application().with(Forms.class));
    String form = "note=a+b%26c&name=Zo%C3%AB";
    assertThat(post("/forms/fields", form).asString()).isEqualTo("Zoë a b&c");
    assertThat(post("/forms/body", form).asString()).isEqualTo(form);
    assertThat(post("/forms/fields", "name=ZO%C3%8B").statusCode()).isEqualTo(429);
    assertThat(post("/forms/fields", "name=ann").statusCode()).isEqualTo(200);
  }

  @Test
  void theKeyIsTheValueThatTheResourceReads() throws Exception {
    deploy(application().with(Forms.class));
    assertThat(post("/forms/fields?name=x", "name=ann").asString()).startsWith("ann ");
    assertThat(post("/forms/fields", "name=ann&name=y").asString()).startsWith("ann ");
    assertThat(post("/forms/fields?name=z", "n%61me=ann").statusCode()).isEqualTo(429);
  }

  @Test
  void aFormThatIsTooLargeIsRefused() throws Exception {
    deploy(application().with(Forms.class));
    assertThat(post("/forms/fields", "a=b&".repeat(10_001) + "name=ann").statusCode())
        .isEqualTo(413);
  }

  @Test
  void anAnnotationAppliesOnlyUnderItsConditions() throws Exception {
    deploy(application().with(Metered.class));
    String path = "/metered/bots";
    assertThat(app.statuses(2, path, "X-Agent", "browser")).containsOnly(200);
    assertThat(app.statuses(2, path, "X-Agent", "aBot/1")).containsExactly(200, 429);
    assertThat(app.status(path, "X-Agent", "aBot/1", "X-Role", "staff")).isEqualTo(200);
    assertThat(app.status(path, "X-Agent", "aBot/1", "X-Token", "secret")).isEqualTo(200);
  }

  @Test
  void theFinalCostIsReadFromAHeaderOrAfterAnAsynchronousResponseFromAnAttribute()
      throws Exception {
    deploy(application().with(Metered.class));
    app.get("/metered/header").then().header(REMAINING, "99");
    app.get("/metered/attribute").then().header(REMAINING, "99");
    awaitFinished(2);
    app.get("/metered/header").then().header(REMAINING, "69");
    app.get("/metered/attribute").then().header(REMAINING, "59");
  }

  @Test
  void aChargeFromAnotherThreadHasTheUsersPlanAndSettles() throws Exception {
    deploy(
        application(
                "rule.export.limit = 2/min",
                "rule.export.plan = role:staff",
                "rule.export.limit.staff = 9/min",
                "rule.export.refund = 2xx",
                "rule.export.path = none")
            .with(Metered.class));
    for (int requests = 1; requests <= 2; requests++) {
      assertThat(app.get("/metered/late", "X-Role", "staff").asString()).isEqualTo("left 8");
      awaitFinished(requests);
    }
  }

  @Test
  void anAnnotationRefundsAndLocksOutByTheResponse() throws Exception {
    deploy(application().with(Metered.class));
    assertThat(app.status("/metered/login?result=right")).isEqualTo(200);
    awaitFinished(1);
    assertThat(app.status("/metered/login?result=wrong")).isEqualTo(200);
    awaitFinished(2);
    app.get("/metered/login?result=right").then().statusCode(429).header(RETRY_AFTER, "1800");
  }

  @Test
  void theHostIsAKey() throws Exception {
    deploy(application("limit = 1/min", "key = host").with(Plain.class));
    assertThat(app.statuses(2, "/plain")).containsExactly(200, 429);
    assertThat(app.raw("GET", "/plain")).as("sent to localhost").isEqualTo(200);
  }
}
