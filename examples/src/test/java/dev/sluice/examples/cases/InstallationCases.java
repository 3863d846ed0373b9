package dev.sluice.examples.cases;

import static dev.sluice.examples.harness.Deploying.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.War;
import io.restassured.response.Response;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The ways to put the filter into a WAR.
public interface InstallationCases extends WarCases {
  @Test
  default void twoFiltersChargeASharedRuleOnceAndTheirOwnApart() throws Exception {
    deploy(
        new War()
            .sluice("one", settings("rule.api.limit = 4/min", "limit = 9/min"))
            .sluice("two", settings("rule.api.limit = 4/min", "limit = 8/min")));
    assertThat(app().get("/x").headers().getValues(REMAINING)).containsExactly("3");
    assertThat(app().statuses(4, "/x")).containsExactly(200, 200, 200, 429);
  }

  @Test
  default void twoDifferentRulesOfOneNameBothApply() throws Exception {
    deploy(
        new War()
            .sluice("one", settings("rule.api.limit = 4/min"))
            .sluice("two", settings("rule.api.limit = 2/min")));
    assertThat(app().statuses(3, "/x")).containsExactly(200, 200, 429);
  }

  @Test
  default void aPropertiesFileAloneGivesAStageOnEachSideOfAuthentication() throws Exception {
    String recipe = Files.readString(Path.of("target/classes/recipes/paid-api.properties"));
    // Periods long enough for the system's clock.
    deploy(
        new War()
            .authentication()
            .file(
                "WEB-INF/sluice.properties",
                recipe
                    .replace("file:sluice-counts", "memory")
                    .replace("200/s", "6/h")
                    .replace("/s burst", "/h burst")));
    assertThat(app().statuses(2, "/api/export", "X-User", "ann")).containsExactly(200, 429);
    assertThat(app().status("/api/export", "X-User", "bob")).isEqualTo(200);
    assertThat(app().status("/api/export", "X-User", "ann", "X-Plan", "pro")).isEqualTo(200);
    assertThat(app().statuses(3, "/api/items", "X-User", "intruder"))
        .containsExactly(401, 401, 429);
    assertThat(app().status("/page?do=async")).isEqualTo(200);
  }

  @Test
  default void aDeclaredFilterWithNoSettingsReadsTheFileAndIsTheOnlyStage() throws Exception {
    deploy(new War().sluice("limit", Map.of()).file("WEB-INF/sluice.properties", "limit = 2/min"));
    assertThat(app().statuses(3, "/x")).containsExactly(200, 200, 429);
    assertThat(Console.names())
        .singleElement()
        .hasToString("dev.sluice:type=RateLimits,application=/app,name=limit");
  }

  @Test
  default void inlineSettingsOverrideTheFile() throws Exception {
    deploy(
        new War()
            .sluice("limit", settings("config = /WEB-INF/limits.properties", "limit = 3/min"))
            .file("WEB-INF/limits.properties", "limit = 9/min\nexclude = /free"));
    app().get("/x").then().header(LIMIT, "3");
    assertThat(app().get("/free").header(LIMIT)).isNull();
  }

  @Test
  default void theJarsAloneSwitchNothingOn() throws Exception {
    deploy(new War());
    assertThat(app().get("/x").header(LIMIT)).isNull();
    assertThat(Console.names()).isEmpty();
  }

  @Test
  default void aFilterWithNoMappingOrNoRuleStopsStartUp() {
    String unmapped =
        "<filter><filter-name>lost</filter-name><filter-class>dev.sluice.servlet.RateLimitFilter</filter-class></filter>";
    assertThat(Logs.messages(catchThrowable(() -> deploy(new War().xml(unmapped)))))
        .contains("lost has no mapping");
    assertThat(Logs.messages(catchThrowable(() -> deploy(new War().sluice("empty", Map.of())))))
        .contains("there is no rule");
  }

  @Test
  default void theTenantRecipeComputesItsKeyPlanCostAndRefusal() throws Exception {
    deploy(new War().filter("tenants", "dev.sluice.examples.recipes.TenantFilter", Map.of()));
    app().with().post("/tenants/acme/orders").then().header(LIMIT, "100").header(REMAINING, "95");
    app().with().post("/tenants/small/orders").then().header(REMAINING, "5");
    app().with().post("/tenants/small/orders").then().header(REMAINING, "0");
    Response refusal = app().get("/tenants/small");
    refusal.then().statusCode(429).contentType("application/json");
    assertThat(refusal.asString()).isEqualTo("{\"error\":\"slow_down\"}");
  }

  @Test
  default void theExampleWarIsLimitedByItsWebXml() throws Exception {
    start(Path.of("target/sluice-example.war"));
    assertThat(app().statuses(4, "/api-key", "X-Api-Key", "alice"))
        .containsExactly(200, 200, 200, 429);
    assertThat(app().status("/api-key", "X-Api-Key", "bob")).isEqualTo(200);
    app().get("/token-bucket").then().header(LIMIT, "5");
    app().get("/leaky-bucket").then().header(LIMIT, "4");
    app().get("/sliding-window").then().header(LIMIT, "5");
  }

  @Test
  default void theLaterStageAppliesARuleThatHasComeToMatch() throws Exception {
    deploy(
        new War()
            .filter("hidden", "org.springframework.web.filter.HiddenHttpMethodFilter", Map.of())
            .file("WEB-INF/sluice.properties", "limit = 1/min\nmethods = DELETE"));
    app().with().delete("/x").then().statusCode(200);
    app().with().formParam("_method", "DELETE").post("/x").then().statusCode(429);
    app().with().formParam("other", "DELETE").post("/x").then().statusCode(200);
  }

  @Test
  default void theLaterStageFollowsAuthenticationThatIsMappedByServletName() throws Exception {
    deploy(
        new War()
            .authenticationByServletName()
            .file("WEB-INF/sluice.properties", "limit = 1/min\nkey = user"));
    assertThat(Stream.of("ann", "bob", "ann").map(user -> app().status("/x", "X-User", user)))
        .containsExactly(200, 200, 429);
  }

  @ParameterizedTest
  @CsvSource({"false, 200", "true, 429"})
  default void anEmptyAbsoluteOrderingLeavesOnlyADeclaredFilter(boolean declared, int second)
      throws Exception {
    War war =
        new War().xml("<absolute-ordering/>").file("WEB-INF/sluice.properties", "limit = 1/min");
    deploy(declared ? war.sluice("limit", Map.of()) : war);
    assertThat(app().statuses(2, "/x")).containsExactly(200, second);
  }
}
