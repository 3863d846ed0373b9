package dev.sluice.spring;

import static dev.sluice.spring.Served.basic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimits;
import dev.sluice.servlet.RateLimitFilter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.ServletContext;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/// The shop, with `application-shop.yaml`. It is started once, and each test is a new client.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ShopCases {
  private static final String XFF = "X-Forwarded-For";

  Served shop;
  private int clients;
  private String client;

  abstract Served start();

  @BeforeAll
  void startShop() {
    shop = start();
  }

  @AfterAll
  void stopShop() {
    shop.close();
  }

  @BeforeEach
  void becomeAnotherClient() {
    client = "203.0.113." + ++clients;
  }

  private List<Integer> statuses(int times, String path) {
    return shop.statuses(times, path, XFF, client);
  }

  private List<Integer> statuses(int times, String path, String user, String password) {
    return shop.statuses(times, path, XFF, client, "Authorization", basic(user, password));
  }

  private HttpResponse<String> post(String path, String form) {
    return shop.send(
        "POST", path, form, XFF, client, "Content-Type", "application/x-www-form-urlencoded");
  }

  private String logIn(String user, String password) {
    HttpResponse<String> answer = post("/login", "username=" + user + "&password=" + password);
    String location = answer.headers().firstValue("Location").orElse("");
    return answer.statusCode() != 302
        ? "" + answer.statusCode()
        : location.contains("error") ? "wrong" : "in";
  }

  @Test
  void anAddressHasItsLimit() {
    assertThat(statuses(7, "/")).containsExactly(200, 200, 200, 200, 200, 200, 429);
    becomeAnotherClient();
    assertThat(shop.get("/", XFF, client).headers().allValues("X-RateLimit-Remaining"))
        .containsExactly("5");
  }

  @Test
  void springSecuritysUserHasOneAllowanceAtEveryAddress() {
    assertThat(statuses(3, "/api/orders", "ann", "right")).containsExactly(200, 200, 429);
    assertThat(statuses(1, "/api/orders", "bob", "right")).containsExactly(200);
    becomeAnotherClient();
    assertThat(statuses(1, "/api/orders", "ann", "right")).containsExactly(429);
  }

  @Test
  void springSecuritysRoleChoosesThePlan() {
    assertThat(statuses(4, "/api/orders", "pro-cy", "right")).containsExactly(200, 200, 200, 429);
  }

  @Test
  void failedAuthenticationCountsInTheFirstStageForAnnotationsToo() {
    assertThat(statuses(3, "/search", "dee", "wrong")).containsExactly(401, 401, 429);
    assertThat(statuses(5, "/api/orders", "dee", "wrong")).containsExactly(401, 401, 401, 401, 429);
  }

  @Test
  void aLoginFormIsLimitedByItsNameAndStillRead() {
    assertThat(
            Stream.of(
                logIn("eve", "right"),
                logIn("eve", "a"),
                logIn("EVE", "b"),
                logIn("eve", "right"),
                logIn("fay", "right")))
        .containsExactly("in", "wrong", "wrong", "429", "in");
  }

  @Test
  void anAnnotationsKeyMayBeAFormsField() {
    assertThat(post("/invite", "name=Zo%C3%AB").body()).isEqualTo("Zoë");
    assertThat(post("/invite", "name=Zo%C3%AB").statusCode()).isEqualTo(429);
    assertThat(post("/invite", "name=Gus").statusCode()).isEqualTo(200);
  }

  @Test
  void whatAnAnnotationRefusesCostsTheConfiguredRulesNothing() {
    assertThat(statuses(5, "/search")).containsExactly(200, 200, 429, 429, 429);
    assertThat(statuses(5, "/")).containsExactly(200, 200, 200, 200, 429);
  }

  @Test
  void aForwardToAHandlerMeetsItsAnnotation() {
    assertThat(statuses(1, "/search")).containsExactly(200);
    assertThat(statuses(2, "/old-search")).containsExactly(200, 429);
  }

  @Test
  void anAnnotationMayHaveACondition() {
    assertThat(statuses(2, "/reports")).containsExactly(200, 429);
    assertThat(statuses(2, "/reports?cached=yes")).containsExactly(200, 200);
  }

  @Test
  void anAnnotationsKeyMayBeAVariableOfThePath() {
    assertThat(statuses(2, "/products/1")).containsExactly(200, 429);
    assertThat(statuses(1, "/products/2")).containsExactly(200);
  }

  @Test
  void anAsynchronousHandlerIsChargedOnce() {
    assertThat(statuses(3, "/slow")).containsExactly(200, 200, 429);
  }

  @Test
  void anAnnotationMayNameAConfiguredRule() {
    assertThat(statuses(1, "/export.csv")).containsExactly(200);
    assertThat(statuses(1, "/export.pdf")).containsExactly(429);
  }

  @Test
  void aClassesAnnotationIsOneCountUnlessAMethodHasItsOwn() {
    assertThat(statuses(1, "/account/name", "hal", "right")).containsExactly(200);
    assertThat(statuses(1, "/account/mail", "hal", "right")).containsExactly(429);
    assertThat(statuses(1, "/account/mail", "ivy", "right")).containsExactly(200);
    assertThat(statuses(7, "/account/logo", "hal", "right")).containsOnly(200);
  }

  @Test
  void noRateLimitLiftsConfiguredRulesFromItsOwnHandlerAlone() {
    assertThat(statuses(8, "/open/door")).containsOnly(200);
    assertThat(statuses(7, "/open/but-this")).containsExactly(200, 200, 200, 200, 200, 200, 429);
    assertThat(post("/open/door", "").statusCode()).as("no handler has this method").isEqualTo(429);
    assertThat(shop.get("/open/door", XFF, client).body()).isEqualTo(client);
  }

  @Test
  void beansAndTheServletContextHaveTheSameLimits() {
    shop.context().getBean(RateLimits.class).charge("exports", client);
    assertThat(statuses(1, "/export.csv")).containsExactly(429);
    assertThat(
            RateLimitFilter.limits(shop.context().getBean(ServletContext.class))
                .reset("exports", client))
        .isTrue();
  }

  @Test
  void decisionsAreCountedOnceInTheApplicationsRegistry() {
    var refused =
        shop.context()
            .getBean(MeterRegistry.class)
            .get("sluice.decisions")
            .tags("rule", "files", "outcome", "refused")
            .counter();
    double before = refused.count();
    statuses(3, "/files/a");
    assertThat(refused.count() - before).isEqualTo(2);
  }

  @Test
  void theEndpointShowsRulesAndUsageAndChangesNothing() {
    statuses(1, "/files/a");
    assertThat(shop.get("/actuator/sluice").body())
        .contains(
            "\"rule\":\"files\"", "\"allowed\":", "trusted-proxies = 127.0.0.1", "pages.search");
    String usage = "/actuator/sluice/files?key=" + client;
    assertThat(shop.send("DELETE", usage, "").statusCode()).isEqualTo(405);
    assertThat(
            shop.send("POST", usage, "{\"duration\":\"1h\"}", "Content-Type", "application/json")
                .statusCode())
        .isEqualTo(405);
    assertThat(shop.get(usage).body()).contains("\"used\":1", "\"remaining\":0");
    assertThat(shop.get("/actuator/sluice/flies?key=a").statusCode()).isEqualTo(400);
    assertThat(shop.get("/actuator/health/sluice").body()).contains("\"store\":\"reachable\"");
  }
}
