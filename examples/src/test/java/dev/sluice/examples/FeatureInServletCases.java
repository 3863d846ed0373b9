package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.app.ClockedFilter;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.RestServlet;
import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.Resources;
import dev.sluice.examples.rest.RestApplication;
import io.restassured.response.Response;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.util.EnumSet;
import java.util.function.Consumer;
import org.eclipse.jetty.ee11.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.junit.jupiter.api.Test;

/** What the feature does in a servlet container, and beside the servlet filter. */
abstract class FeatureInServletCases extends FeatureCases {
  @Override
  protected abstract RestServlet platform();

  /** Answers around the runtime. */
  @Path("direct")
  public static class Direct {
    @GET
    public void get(@Context HttpServletResponse response) throws IOException {
      response.setStatus(503);
      response.flushBuffer();
    }
  }

  @Path("error")
  public static class ErrorPage {
    @GET
    public jakarta.ws.rs.core.Response get() {
      return jakarta.ws.rs.core.Response.status(429).entity("slow down").build();
    }
  }

  private static Consumer<ServletContextHandler> filter(String... lines) {
    return context -> {
      FilterHolder filter = new FilterHolder(ClockedFilter.class);
      filter.setName("filter");
      filter.setAsyncSupported(true);
      filter.setInitParameters(settings(lines));
      context.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST));
    };
  }

  @Test
  void aRuleThatFilterAndFeatureShareIsChargedOnceAndShownOnce() throws Exception {
    app =
        platform()
            .deploy(
                application("rule.shared.limit = 4/min").with(Resources.Plain.class),
                "",
                filter("rule.shared.limit = 4/min"));
    assertThat(app.get("/plain").headers().getValues(REMAINING)).containsExactly("3");
    assertThat(app.get("/unknown").headers().getValues(REMAINING)).containsExactly("2");
    assertThat(app.statuses(3, "/plain")).containsExactly(200, 200, 429);
  }

  @Test
  void theTighterOfFilterAndFeatureIsShown() throws Exception {
    app =
        platform().deploy(application().with(Resources.Orders.class), "", filter("limit = 9/min"));
    assertThat(app.get("/orders/free").headers().getValues(LIMIT)).containsExactly("9");
    assertThat(app.get("/orders").headers().getValues(LIMIT)).containsExactly("2");
    app.get("/orders");
    Response refusal = app.get("/orders");
    assertThat(refusal.statusCode()).isEqualTo(429);
    assertThat(refusal.headers().getValues(LIMIT)).containsExactly("2");
    assertThat(refusal.headers().getValues(RETRY_AFTER)).containsExactly("60");
  }

  @Test
  void theFeaturesRefundsAreSettledBehindTheFilterToo() throws Exception {
    app =
        platform()
            .deploy(
                application("limit = 2/min", "refund = 5xx").with(Resources.Later.class),
                "",
                filter("limit = 9/min"));
    assertThat(app.status("/later/stage?status=503")).isEqualTo(503);
    Probe.await("the refund is in", () -> remaining() == 2);
  }

  @Test
  void aPatternMayStartAtTheContextPathOrAtTheBaseUri() throws Exception {
    RestApplication application =
        application(
            "rule.a.limit = 1/min",
            "rule.a.path = /api/a",
            "rule.b.limit = 1/min",
            "rule.b.path = /b",
            "rule.c.limit = 1/min",
            "rule.c.path = /app/api/c");
    app = platform().deploy(application.with(AnyPath.class), "/api", context -> {});
    assertThat(app.statuses(2, "/api/a")).containsExactly(200, 429);
    assertThat(app.statuses(2, "/api/b")).containsExactly(200, 429);
    assertThat(app.statuses(2, "/api/c")).containsOnly(200);
  }

  @Test
  void aRefusalCanBeAnErrorPageThatTheApplicationItselfServes() throws Exception {
    ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
    pages.addErrorPage(429, "/error");
    app =
        platform()
            .deploy(
                application("limit = 1/min", "refusal.error-page = true")
                    .with(AnyPath.class, ErrorPage.class),
                "",
                context -> context.setErrorHandler(pages));
    app.get("/x");
    Response refusal = app.get("/x");
    refusal.then().statusCode(429).header(RETRY_AFTER, "60");
    assertThat(refusal.asString()).isEqualTo("slow down");
  }

  @Test
  void aResponseSentAroundTheRuntimeHasHeadersAndSettlesOnItsOwnStatus() throws Exception {
    deploy(application("limit = 2/min", "refund = 5xx").with(Direct.class));
    app.get("/direct").then().statusCode(503).header(REMAINING, "1");
    awaitFinished(1);
    assertThat(remaining()).isEqualTo(2);
  }
}
