package dev.sluice.examples.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartUpIT {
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
