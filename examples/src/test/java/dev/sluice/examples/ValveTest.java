package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.harness.War;
import dev.sluice.tomcat.RateLimitValve;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// The Valve on a Host.
@Tag("slow")
class ValveTest extends HttpCases {
  @Override
  protected Platform platform() {
    return settings ->
        deploy(settings, War.withoutClasses().authentication().servlets().unpacked());
  }

  private static Running deploy(Map<String, String> settings, Path war) throws Exception {
    RateLimitConfig.Builder config = RateLimitConfig.builder().clock(Probe.CLOCK);
    settings.forEach(config::set);
    RateLimitValve valve =
        new RateLimitValve(config.build()) {
          @Override
          public void invoke(Request request, Response response)
              throws IOException, ServletException {
            super.invoke(request, response);
            Probe.FINISHED.incrementAndGet();
          }
        };
    Tomcat tomcat = Container.startTomcat();
    Running running = Container.running(tomcat, Container.CONTEXT_PATH);
    try {
      // A running Host would only log why its new Valve does not start.
      tomcat.getHost().stop();
      tomcat.getHost().getPipeline().addValve(valve);
      tomcat.getHost().start();
      Container.addTo(tomcat, war);
      return running;
    } catch (Exception e) {
      running.close();
      throw e;
    }
  }

  @Test
  void anApplicationWithItsOwnCopyOfSluiceCountsApart() throws Exception {
    War war = new War().sluice("own", settings("limit = 9/min")).authentication().servlets();
    app =
        deploy(
            settings("rule.all.limit = 3/min", "rule.each.limit = 2/min", "rule.each.key = user"),
            war.unpacked());
    assertThat(app.get("/x?do=tell", "X-User", "ann").asString()).isEqualTo("127.0.0.1 8 PT0S");
    assertThat(app.statuses(3, "/x", "X-User", "bob")).containsExactly(200, 200, 429);
  }

  @Test
  void anAsynchronousDispatchIsChargedOnce() throws Exception {
    deploy("limit = 2/min");
    assertThat(app.statuses(3, "/x?do=dispatch")).containsExactly(200, 200, 429);
  }

  @Test
  void anAsynchronousAnswerIsRefundedOnItsRealStatus() throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    assertThat(app.status("/x?do=async&status=503")).isEqualTo(503);
    Probe.await("the charge is refunded", () -> app.status("/x") == 200);
  }
}
