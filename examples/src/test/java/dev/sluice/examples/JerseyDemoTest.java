package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.demo.Demo;
import dev.sluice.examples.harness.ContainerLoader;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Running;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

class JerseyDemoTest extends Deploying {
  @Test
  void theDemoServesTheJerseyExampleBesideTheWar() throws Exception {
    FutureTask<Server> start =
        new FutureTask<>(() -> Demo.start(Path.of("target", "sluice-example.war"), 0));
    Thread starter = new Thread(start);
    starter.setContextClassLoader(new ContainerLoader());
    starter.start();
    Server server = start.get();
    app = new Running(server.getURI().getPort(), "/jersey", server::stop);
    assertThat(app.statuses(4, "/products")).containsExactly(200, 200, 200, 429);
    assertThat(Stream.of(1, 1, 1, 2).map(id -> app.status("/products/" + id)))
        .containsExactly(200, 200, 429, 200);
    assertThat(
            IntStream.range(1, 10).map(zeros -> app.status("/products/" + "0".repeat(zeros) + "1")))
        .endsWith(200, 429, 429);
    assertThat(app.statuses(31, "/products/health")).containsOnly(200);
  }
}
