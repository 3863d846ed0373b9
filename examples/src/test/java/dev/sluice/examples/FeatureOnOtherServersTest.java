package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.Resources;
import dev.sluice.examples.rest.RestApplication;
import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.server.Server;
import org.glassfish.jersey.jdkhttp.JdkHttpServerFactory;
import org.glassfish.jersey.jetty.JettyHttpContainer;
import org.glassfish.jersey.server.ContainerFactory;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The feature on Jersey's other servers, and on a runtime that it does not know. */
class FeatureOnOtherServersTest extends Deploying {
  private static ResourceConfig application(RateLimitFeature feature, String... lines) {
    return ResourceConfig.forApplication(
        new RestApplication().settings(settings(lines)).with(feature, AnyPath.class));
  }

  private void deployOnTheJdksServer(ResourceConfig application) {
    HttpServer server =
        JdkHttpServerFactory.createHttpServer(URI.create("http://127.0.0.1:0/"), application);
    app = new Running(server.getAddress().getPort(), "", () -> server.stop(0));
  }

  @Test
  void jettysHandlerGivesTheAddress() throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(
        ContainerFactory.createContainer(
            JettyHttpContainer.class, application(RestApplication.feature(), "limit = 1/min")));
    server.start();
    app = new Running(server.getURI().getPort(), "", server::stop);
    assertThat(app.get("/x?do=tell").asString()).isEqualTo("127.0.0.1 0");
    app.get("/x").then().statusCode(429).header("Retry-After", "60");
  }

  @Test
  void aServerThatGivesNoAddressStopsStartUpAndNamesTheHook() throws Exception {
    assertThatThrownBy(
            () -> deployOnTheJdksServer(application(RestApplication.feature(), "limit = 1/min")))
        .hasMessageContainingAll("client's address", "peerAddress");
    assertThat(Console.names()).isEmpty();
  }

  @Test
  void theHookSuppliesTheAddressAndNoAddressIsNotLoopback() {
    RateLimitFeature feature =
        new RateLimitFeature(
            RateLimitConfig.builder().build(), request -> request.getHeaderString("X-Peer"));
    deployOnTheJdksServer(application(feature, "limit = 1/h", "exempt = private"));
    assertThat(app.statuses(2, "/x", "X-Peer", "192.0.2.1")).containsExactly(200, 429);
    app.get("/x", "X-Peer", "192.0.2.2")
        .then()
        .statusCode(200)
        .header("X-RateLimit-Remaining", "0");
    assertThat(app.statuses(2, "/x", "X-Peer", "10.0.0.1")).containsOnly(200);
    assertThat(app.statuses(2, "/x")).containsExactly(200, 429);
  }

  @Test
  void onTomcatNoSpellingOfTheContextPathEscapesARule() throws Exception {
    Tomcat tomcat = Container.startTomcat();
    app = Container.running(tomcat, "");
    ResourceConfig application =
        application(RestApplication.feature(), "limit = 1/h", "path = /api/login");
    Tomcat.addServlet(tomcat.addContext("/app", null), "jersey", new ServletContainer(application))
        .addMapping("/api/*");
    assertThat(app.raw("GET", "/app/api/login")).isEqualTo(200);
    for (String context :
        List.of(
            "/%2e/app", "/.;/app", "/x/..;/app", "/x/%2e%2e/app", "/%61pp", "/app;a=b", "//app")) {
      assertThat(app.raw("GET", context + "/api/login")).as(context).isEqualTo(429);
    }
  }

  @Test
  void onTomcatAnAsynchronousFailureIsRefundedAfterItsRequestIsRecycled() throws Exception {
    RateLimitFeature feature = RestApplication.feature();
    Tomcat tomcat = Container.startTomcat();
    app = Container.running(tomcat, "");
    Context context = tomcat.addContext("", null);
    ResourceConfig application =
        application(feature, "limit = 1/min", "refund = 5xx").register(Resources.Later.class);
    Wrapper servlet = Tomcat.addServlet(context, "jersey", new ServletContainer(application));
    servlet.setAsyncSupported(true);
    servlet.addMapping("/*");

    app.get("/later/suspended?status=500")
        .then()
        .statusCode(500)
        .header("X-RateLimit-Remaining", "0");
    Probe.await("the refund is in", () -> feature.limits().look("default", "127.0.0.1").allowed());
    assertThat(app.statuses(2, "/later/stage?status=200")).containsExactly(200, 429);
  }

  @Test
  void withNoSettingsTheFileOnTheClassPathIsRead(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("sluice.properties"), "limit = 1/h");
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, usual)) {
      Thread.currentThread().setContextClassLoader(loader);
      deployOnTheJdksServer(
          application(
              new RateLimitFeature(RateLimitConfig.builder().build(), request -> "192.0.2.1")));
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
    assertThat(app.statuses(2, "/x")).containsExactly(200, 429);
  }

  @Test
  void theStandardApiAloneIsEnoughWithTheHook() throws Exception {
    try (RateLimitFeature feature = new OnAnUnknownRuntime()) {
      deployOnTheJdksServer(
          application(feature, "limit = 3/h", "refund = 5xx", "exclude = /tree/*")
              .register(Resources.Tree.class));
      app.get("/tree/marked/twig").then().statusCode(200).header("X-RateLimit-Limit", "17");
      assertThat(app.statuses(4, "/x?status=503")).containsOnly(503);
      assertThat(app.statuses(4, "/x")).containsExactly(200, 200, 200, 429);
    }
    assertThat(Console.names()).isEmpty();
  }

  /** Sees Jersey through the standard interface only. */
  private static final class OnAnUnknownRuntime extends RateLimitFeature {
    OnAnUnknownRuntime() {
      super(RateLimitConfig.builder().build(), request -> "192.0.2.1");
    }

    @Override
    public boolean configure(FeatureContext jersey) {
      return super.configure(
          (FeatureContext)
              Proxy.newProxyInstance(
                  FeatureContext.class.getClassLoader(),
                  new Class<?>[] {FeatureContext.class},
                  (proxy, method, arguments) -> method.invoke(jersey, arguments)));
    }
  }
}
