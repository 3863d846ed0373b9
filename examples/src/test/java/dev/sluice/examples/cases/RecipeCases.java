package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Connections;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import io.restassured.response.Response;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The manual's recipes, from their own files.
public interface RecipeCases extends Cases {
  @Test
  default void thePaidApiRecipeHasPlansCostsRefundsAndAGuard() throws Exception {
    deploy("config = classpath:recipes/paid-api.properties", "store = memory");
    app()
        .get("/api/export?status=503", "X-User", "ann")
        .then()
        .statusCode(503)
        .header(REMAINING, "0");
    awaitEnded(1);
    app().get("/api/export", "X-User", "ann").then().statusCode(200).header(LIMIT, "20");
    app().get("/api/items", "X-User", "ann").then().statusCode(429).header(RETRY_AFTER, "1");
    app().get("/api/items", "X-User", "bob").then().statusCode(200).header(REMAINING, "19");
    app()
        .get("/api/export", "X-User", "ann", "X-Plan", "pro")
        .then()
        .statusCode(200)
        .header(LIMIT, "200")
        .header(REMAINING, "160");

    for (int export = 1; export <= 500; export++) {
      Probe.at(4.0 * export);
      assertThat(app().raw("GET", "/api/export", "X-User: cy")).isEqualTo(200);
    }
    Probe.at(Instant.parse("2030-01-31T23:00:00Z"));
    app()
        .get("/api/items", "X-User", "cy")
        .then()
        .statusCode(429)
        .header(LIMIT, "10000")
        .header(RETRY_AFTER, "3600");
    assertThat(app().status("/api/items", "X-User", "cy", "X-Plan", "pro")).isEqualTo(200);

    Probe.at(Instant.parse("2030-02-01T00:00:00Z"));
    assertThat(app().status("/api/items", "X-User", "cy")).isEqualTo(200);
    assertThat(
            Running.inParallel(220, i -> app().request("/api/items").header("X-User", "intruder")))
        .filteredOn(status -> status == 401)
        .hasSize(199);
  }

  @Test
  default void theLoginRecipeLocksOutANameFromAnAddressUntilSupportLiftsIt() throws Exception {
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
                app()
                    .request("/recipe/api/login")
                    .header(XFF, "192.0.2.1")
                    .header("Content-Type", "application/json")
                    .POST(
                        HttpRequest.BodyPublishers.ofString(
                            "{\"name\":\"Alice\",\"password\":\"guess\"}")));
    assertThat(guesses).containsOnly(401, 429).filteredOn(status -> status == 401).hasSize(2);

    Probe.at(16 * 60);
    formLogin("192.0.2.1", "alice", "wonderland").then().statusCode(429).header(RETRY_AFTER, "840");
    assertThat(formLogin("192.0.2.2", "alice", "wonderland").asString()).isEqualTo("welcome");
    assertThat(formLogin("192.0.2.1", "bob", "builder").asString()).isEqualTo("welcome");

    app().with("X-User", "sam").post("/recipe/unlock?name=Alice").then().statusCode(403);
    app()
        .with("X-User", "sam", "X-Role", "support")
        .post("/recipe/unlock?name=Alice")
        .then()
        .statusCode(204);
    assertThat(formLogin("192.0.2.1", "alice", "wonderland").asString()).isEqualTo("welcome");
  }

  private Response formLogin(String address, String name, String password) {
    return app()
        .with(XFF, address)
        .contentType("application/x-www-form-urlencoded")
        .body("name=" + name + "&password=" + password)
        .post("/recipe/login");
  }

  @Test
  default void theShopRecipeKeepsItsThreePartsApart() throws Exception {
    deploy("config = classpath:recipes/shop.properties");
    app().get("/page").then().header(LIMIT, "300");
    assertThat(app().get("/static/site.css").header(LIMIT)).isNull();
    app().get("/api/export", "X-User", "ann").then().header(LIMIT, "20").header(REMAINING, "0");
    for (int i = 0; i < 10; i++) {
      app().with().post("/login").then().statusCode(200).header(LIMIT, "300");
    }
    app().with().post("/login").then().statusCode(429).header(RETRY_AFTER, "1800");
  }

  @Test
  default void goodLoginsThatComeAtOnceAreToldToRetrySoon() throws Exception {
    deploy("config = classpath:recipes/login.properties");
    try (Connections slow = new Connections(5, app(), "/x?do=login")) {
      awaitHeld(5);
      for (int i = 0; i < 5; i++) {
        Response refusal = app().get("/x?do=login");
        assertThat(refusal.statusCode()).isEqualTo(429);
        assertThat(refusal.header(RETRY_AFTER)).isIn("1", "2");
      }
      Probe.at(0.3);
      Probe.release();
      assertThat(slow.nextAnswers(5)).containsOnly(200);
      awaitEnded(10);
    }
    assertThat(app().status("/x?do=login")).isEqualTo(200);
  }

  @Test
  default void aGoodLoginForgivesTheFailuresBeforeIt() throws Exception {
    deploy("config = classpath:recipes/login.properties", PROXY);
    for (String password : List.of("a", "b", "c", "d", "wonderland", "e")) {
      formLogin("192.0.2.1", "alice", password).then().statusCode(200);
    }
    assertThat(formLogin("192.0.2.1", "alice", "wonderland").asString()).isEqualTo("welcome");
  }

  @Test
  default void unlockingANameGivesEachOfItsAddressesItsWholeAllowance() throws Exception {
    deploy("config = classpath:recipes/login.properties", PROXY);
    List<String> addresses = List.of("192.0.2.1", "192.0.2.2");
    for (int i = 0; i < 8; i++) {
      formLogin(addresses.get(i % 2), "alice", "guess");
    }
    app()
        .with("X-User", "sam", "X-Role", "support")
        .post("/recipe/unlock?name=alice")
        .then()
        .statusCode(204);
    for (String address : addresses) {
      assertThat(
              IntStream.range(0, 6)
                  .mapToObj(_ -> formLogin(address, "alice", "guess").statusCode()))
          .containsExactly(200, 200, 200, 200, 200, 429);
    }
  }
}
