package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.examples.harness.RestPlatform;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.rest.JerseyFinish;
import java.net.URI;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FeatureOnGrizzlyIT extends FeatureRuleCases {
  @BeforeAll
  static void hasNoServletApi() {
    assertThatThrownBy(() -> Class.forName("jakarta.servlet.ServletContext"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Override
  protected RestPlatform platform() {
    return application -> {
      HttpServer server =
          GrizzlyHttpServerFactory.createHttpServer(
              URI.create("http://127.0.0.1:0/"),
              ResourceConfig.forApplication(application.with(JerseyFinish.class)),
              false);
      // Two workers for each core are too few for the cases that hold requests.
      server
          .getListener("grizzly")
          .getTransport()
          .getWorkerThreadPoolConfig()
          .setMaxPoolSize(16)
          .setCorePoolSize(16);
      server.start();
      return new Running(server.getListener("grizzly").getPort(), "", server::shutdownNow);
    };
  }
}
