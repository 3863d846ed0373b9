package dev.sluice.examples.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartUpIT {
  @ParameterizedTest
  @ValueSource(strings = {"register-instance", "register-class"})
  void aRegistrationThatQuarkusIgnoresStopsStartUp(String way) {
    assertThatThrownBy(() -> App.withOwnFeature(List.of(), "own-feature=" + way).close())
        .hasMessageContainingAll("Quarkus ignores", "OwnFeature", ".configure(context)");
  }

  @Test
  void anotherFeatureCanConfigureSluiceWhichStopsWithTheApplication() throws Exception {
    App app = App.withOwnFeature(List.of());
    try (app) {
      assertThat(app.statuses(3, "/shop")).containsExactly(200, 200, 429);
    }
    assertThat(app.log()).containsOnlyOnce("Sluice has stopped");
  }

  @ParameterizedTest
  @CsvSource({
    "/auth/login, /auth/login",
    "/auth/login, /auth/*",
    "/j_security_check, /j_security_check"
  })
  void aRuleForTheFormLoginStopsStartUp(String location, String path) {
    String[] properties = {
      "quarkus.http.auth.form.post-location=" + location,
      "sluice.rule.login.path=" + path,
      "sluice.rule.login.limit=1/h"
    };
    assertThatThrownBy(() -> App.withOwnFeature(List.of(), properties).close())
        .hasMessageContainingAll("Quarkus answers its form login", location);
  }

  @Test
  void otherRulesStartWithAWarningThatTheFormLoginIsNotLimited() throws Exception {
    try (App app =
        App.withOwnFeature(
            List.of(),
            "quarkus.http.auth.form.post-location=/auth/login",
            "sluice.limit=9/h",
            "sluice.rule.auth.path=/auth/*",
            "sluice.rule.auth.exclude=/auth/login",
            "sluice.rule.auth.limit=1/h")) {
      assertThat(app.statuses(2, "/auth/other")).containsExactly(404, 429);
      var login =
          app.request("/auth/login", "Content-Type", "application/x-www-form-urlencoded")
              .POST(BodyPublishers.ofString("j_username=ann&j_password=right"));
      assertThat(app.send(login).join().headers().map())
          .containsKey("set-cookie")
          .doesNotContainKey("x-ratelimit-limit");
      assertThat(app.log()).containsPattern("WARN.*Quarkus answers its form login at /auth/login");
    }
  }

  @Test
  @NeedsRedis
  void aLettuceThatIsTooNewStopsStartUpOnlyWithRedis() throws Exception {
    List<String> latest = List.of("target/latest-lettuce/*");
    try (RedisServer redis = RedisServer.start()) {
      String[] store = {"sluice.store=" + redis.url(), "sluice.store.namespace=shop"};
      assertThatThrownBy(() -> App.withOwnFeature(latest, store).close())
          .hasMessageContainingAll("io.lettuce:lettuce-core", "6.6.0.RELEASE");
    }
    try (App app = App.withOwnFeature(latest)) {
      assertThat(app.statuses(3, "/shop")).containsExactly(200, 200, 429);
    }
  }

  @Test
  void aWrongAnnotationStopsStartUpAndNamesItsMethod() {
    assertThatThrownBy(() -> new App("sluice.rule.search.path=/search").close())
        .hasMessageContainingAll("Shop.search()", "rule.search.path = none");
  }

  @Test
  void aVariableComesFromQuarkusAndIsNotLogged() throws Exception {
    try (App app =
        new App(
            "sluice.limit=0",
            "sluice.unless=header:X-Pass is ${quarkus.security.users.embedded.users.ann}")) {
      assertThat(app.statuses(1, "/answers/x/loop", "X-Pass", "right")).containsExactly(200);
      assertThat(app.statuses(1, "/answers/x/loop", "X-Pass", "wrong")).containsExactly(429);
      assertThat(app.log()).contains("header:X-Pass").doesNotContain("right");
    }
  }

  @Test
  void aStopClosesTheStore(@TempDir Path folder) throws Exception {
    try (App app = new App("sluice.store=file:" + folder)) {
      assertThat(app.statuses(2, "/shop")).containsOnly(200);
    }
    try (App app = new App("sluice.store=file:" + folder)) {
      assertThat(app.statuses(1, "/shop")).containsExactly(429);
    }
  }

  @Test
  void aClientCannotChooseItsAddressWhenQuarkusReadsTheForwardingHeader() throws Exception {
    try (App app = new App("quarkus.http.proxy.proxy-address-forwarding=true")) {
      assertThat(app.get("/answers/x/client", "X-Forwarded-For", "192.0.2.1, 203.0.113.7").body())
          .isEqualTo("203.0.113.7");
    }
  }
}
