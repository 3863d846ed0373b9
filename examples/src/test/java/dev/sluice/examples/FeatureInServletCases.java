package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.app.ClockedFilter;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.RestServlet;
import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.Forms;
import dev.sluice.examples.rest.Resources;
import dev.sluice.examples.rest.RestApplication;
import io.restassured.response.Response;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.ee11.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.util.component.LifeCycle;
import org.junit.jupiter.api.Test;
import org.springframework.web.filter.ForwardedHeaderFilter;

/** What the feature does in a servlet container, and beside the servlet filter. */
abstract class FeatureInServletCases extends FeatureRuleCases {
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

  private static void addFilter(ServletContextHandler context, Filter filter) {
    context.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST));
  }

  @Test
  void aFormThatAnEarlierFilterHadParsedIsCountedAsTheResourceReadsIt() throws Exception {
    Filter parsing =
        (request, response, chain) -> {
          request.getParameter("token");
          chain.doFilter(request, response);
        };
    app = platform().deploy(application().with(Forms.class), "", it -> addFilter(it, parsing));
    // Runtimes differ on whether the query's value now comes first.
    String read = post("/forms/fields?name=bob", "name=ann").asString().split(" ", 2)[0];
    assertThat(read).isIn("ann", "bob");
    post("/forms/fields", "name=" + read).then().statusCode(200).header(REMAINING, "0");
  }

  @Test
  void theClientCannotChooseItsAddressBehindSpringsFilterOrJettysCustomizer() throws Exception {
    for (boolean spring : List.of(true, false)) {
      app =
          platform()
              .deploy(
                  application("limit = 1/min").with(AnyPath.class),
                  "",
                  context -> {
                    if (spring) {
                      addFilter(context, new ForwardedHeaderFilter(false));
                    } else {
                      context.addEventListener(new Customizing(context));
                    }
                  });
      assertThat(app.get("/x?do=tell", XFF, "192.0.2.1, 203.0.113.7").asString())
          .isEqualTo("203.0.113.7 0");
      assertThat(app.status("/x", XFF, "192.0.2.2, 203.0.113.7")).isEqualTo(429);
      assertThat(app.status("/x", XFF, "192.0.2.2, 203.0.113.8")).isEqualTo(200);
      app.close();
      app = null;
    }
  }

  /** Has Jetty read the forwarding headers, once the context has its server. */
  private record Customizing(ServletContextHandler context) implements LifeCycle.Listener {
    @Override
    public void lifeCycleStarting(LifeCycle event) {
      context
          .getServer()
          .getConnectors()[0]
          .getConnectionFactory(HttpConnectionFactory.class)
          .getHttpConfiguration()
          .addCustomizer(new ForwardedRequestCustomizer());
    }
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
