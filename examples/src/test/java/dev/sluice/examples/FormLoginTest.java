package dev.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.app.PlainLoginServlet;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.War;
import io.restassured.response.Response;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The recipe of logins that are limited by a properties file alone.
class FormLoginTest extends Deploying {
  private static final String RIGHT = "username=j%C3%BCrgen&password=s%C3%BC%C3%9F";

  private void deploy(Container container) throws Exception {
    String recipe = Files.readString(Path.of("target/classes/recipes/form-login.properties"));
    app =
        container.deploy(
            new War()
                .file("WEB-INF/sluice.properties", recipe)
                .servlet(PlainLoginServlet.class.getName(), Map.of(), "/")
                .unpacked());
  }

  private Response post(String query, String form) {
    return app.with()
        .redirects()
        .follow(false)
        .contentType("application/x-www-form-urlencoded")
        .body(form)
        .post("/login" + query);
  }

  /// A refusal can come of a success that has been answered but not yet refunded.
  private void logsIn(String query, String form) {
    Probe.await(
        "the login succeeds",
        () -> String.valueOf(post(query, form).header("Location")).endsWith("/home"));
  }

  @ParameterizedTest
  @EnumSource
  void successesAreFreeAndTheFormArrivesWhole(Container container) throws Exception {
    deploy(container);
    for (int i = 0; i < 3; i++) {
      logsIn("", RIGHT);
      logsIn("?read=latin", "username=j%FCrgen&password=s%FC%DF");
      logsIn("?read=later", RIGHT);
    }
    assertThat(post("?read=body", RIGHT).asString()).isEqualTo(RIGHT);
  }

  @ParameterizedTest
  @EnumSource
  void noWayOfSendingANameEarnsASixthGuess(Container container) throws Exception {
    deploy(container);
    assertThat(
            List.of(
                post("", "username=J%C3%9CRGEN&password=1"),
                post("", "username=ju%CC%88rgen&password=2"),
                post("", "username=j%C3%BCrgen&username=decoy&password=3"),
                post("", "x=" + "y".repeat(100_000) + "&username=j%C3%BCrgen&password=4"),
                post("?username=j%C3%BCrgen", "username=decoy&password=5")))
        .allMatch(response -> response.header("Location").endsWith("error"));
    Probe.await(
        "the lockout runs", () -> Integer.parseInt(post("", RIGHT).header("Retry-After")) > 1_700);
    post("", "username=bob&password=1").then().statusCode(302);
    assertThat(post("?read=body&username=decoy", RIGHT).asString())
        .as("the body is not what was counted")
        .doesNotContain(RIGHT);
  }

  @ParameterizedTest
  @EnumSource
  void basicCredentialsAreLockedOutAfterFiveFailures(Container container) throws Exception {
    deploy(container);
    Function<String, Integer> status =
        given ->
            app.status(
                "/api/x",
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(given.getBytes(UTF_8)));
    assertThat(app.statuses(6, "/api/x"))
        .as("a browser asks with no credentials first")
        .containsOnly(401);
    assertThat(Stream.generate(() -> status.apply("jürgen:süß")).limit(8)).containsOnly(200);
    for (int i = 0; i < 5; i++) {
      Probe.await("the guess is tried", () -> status.apply("JÜRGEN:guess") == 401);
    }
    assertThat(List.of(status.apply("jürgen:süß"), status.apply("bob:guess")))
        .containsExactly(429, 401);
  }
}
