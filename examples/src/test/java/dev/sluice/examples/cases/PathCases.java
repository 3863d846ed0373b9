package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which requests a rule applies to.
public interface PathCases extends Cases {
  @Test
  default void noSpellingOfAPathEscapesItsRule() throws Exception {
    deploy("limit = 1/min", "path = /login");
    for (String path :
        List.of(
            "/login", "/login/", "/login;x=1", "/%6cogin", "/login?x=1", "//login", "/;x/login")) {
      assertThat(app().raw("GET", path)).as(path).isLessThan(500);
    }
    assertThat(Probe.HANDLED).hasValue(1);
    assertThat(app().statuses(2, "/login-help")).containsOnly(200);
  }

  @Test
  default void onlyTheExcludedPathIsExcluded() throws Exception {
    deploy("limit = 1/min", "exclude = /health, /static/*, *.css");
    for (String path :
        List.of(
            "/health", "/health/", "/static", "/static/a/b", "/a/site.css?type=text/css", "/x")) {
      assertThat(app().status(path)).as(path).isEqualTo(200);
    }
    for (String path :
        List.of("/healthy", "/health/x", "/x;.css", "/x?.css", "/health%3Bx", "/Health")) {
      assertThat(app().raw("GET", path)).as(path).isEqualTo(429);
    }
  }

  @Test
  default void aPatternWithAVariableIsOneCountUnlessTheVariableIsTheKey() throws Exception {
    deploy(
        "rule.all.limit = 1/min",
        "rule.all.path = /users/{id}",
        "rule.each.limit = 1/min",
        "rule.each.path = /teams/{id}/*",
        "rule.each.key = path:id");
    assertThat(
            Stream.of("/users/1", "/users/2", "/teams/1/a", "/teams/2/a", "/teams/%31/b")
                .map(path -> app().status(path)))
        .containsExactly(200, 429, 200, 200, 429);
  }

  @Test
  default void aRuleForGetCoversHeadButNotPost() throws Exception {
    deploy("limit = 1/min", "methods = get");
    app().with().head("/x").then().statusCode(200);
    app().with().head("/x").then().statusCode(429);
    app().with().post("/x").then().statusCode(200);
  }

  @Test
  default void aStarStaysWithinItsSegment() throws Exception {
    deploy("limit = 1/min", "path = /api/v*/sessions*");
    assertThat(
            Stream.of("/api/v1/sessions", "/api/v2/sessions.json", "/api/v1/x/sessions")
                .map(path -> app().status(path)))
        .containsExactly(200, 429, 200);
  }

  @ParameterizedTest
  @CsvSource({"POST, /login/x.css?type=text/css", "GET, /api/search/x.css?type=application/json"})
  default void anExcludedEndingFreesNothingButSuchFiles(String method, String path)
      throws Exception {
    deploy("limit = 2/min", "exclude = *.css");
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      statuses.add(settledStatus(method, path));
    }
    assertThat(statuses)
        .containsOnly(200, 429)
        .filteredOn(status -> status == 200)
        .hasSizeBetween(2, 3);
  }

  @ParameterizedTest
  @CsvSource({"GET, type=text/css, 200", "HEAD, type=text/css, 200", "GET, status=304, 304"})
  default void realStylesheetsAllPassThoughTheirClientIsRefused(
      String method, String query, int status) throws Exception {
    deploy("limit = 2/min", "exclude = *.css");
    for (int i = 0; i < 50; i++) {
      assertThat(settledStatus(method, "/theme/" + i + ".css?" + query)).isEqualTo(status);
      if (i % 10 == 0) {
        assertThat(settledStatus("GET", "/x")).isEqualTo(i < 20 ? 200 : 429);
      }
    }
  }
}
