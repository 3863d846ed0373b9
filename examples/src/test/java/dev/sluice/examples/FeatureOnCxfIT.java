package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.RestServlet;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.rest.Forms;
import dev.sluice.examples.rest.Resources.Plain;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;

class FeatureOnCxfIT extends FeatureInServletCases {
  @Override
  protected RestServlet platform() {
    return RestServlet.CXF;
  }

  @Test
  void aFormWithNoStatedTypeIsCountedToo() throws Exception {
    deploy(application().with(Forms.class));
    assertThat(post("/forms/fields", "name=ann").statusCode()).isEqualTo(200);
    assertThat(
            Running.inParallel(
                2, _ -> app.request("/forms/fields").POST(BodyPublishers.ofString("name=ann"))))
        .containsExactlyInAnyOrder(200, 429);
  }

  @Test
  void settingsMayBeContextParams() throws Exception {
    app =
        platform()
            .deploy(
                application().with(Plain.class),
                "",
                context -> context.setInitParameter("sluice.limit", "1/min"));
    assertThat(app.statuses(2, "/plain")).containsExactly(200, 429);
  }

  @Test
  void anInitParamThatCxfWouldHideStopsStartUp() {
    Throwable failure =
        catchThrowable(() ->
            app =
                platform()
                    .deploy(
                        application("limit = 9/min").with(Plain.class),
                        "",
                        context ->
                            context
                                .getServletHandler()
                                .getServlets()[0]
                                .setInitParameter("sluice.limit", "1/min")));
    assertThat(Logs.messages(failure)).contains("as context-params");
  }
}
