package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.app.ClockedFilter;
import dev.sluice.examples.app.FinishFilter;
import dev.sluice.examples.app.TestServlet;
import dev.sluice.examples.cases.OnPlatform;
import dev.sluice.examples.harness.ContainerLoader;
import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import io.undertow.Undertow;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.FilterInfo;
import jakarta.servlet.DispatcherType;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Undertow has no exception of its own for a client that left.
class FilterOnUndertowTest extends OnPlatform {
  @Override
  protected Platform platform() {
    return settings -> {
      FilterInfo sluice = Servlets.filter("limit", ClockedFilter.class);
      settings.forEach(sluice::addInitParam);
      DeploymentManager manager =
          Servlets.newContainer()
              .addDeployment(
                  Servlets.deployment()
                      .setDeploymentName("app")
                      .setContextPath("/")
                      .setClassLoader(new ContainerLoader())
                      .setEagerFilterInit(true)
                      .addFilters(Servlets.filter("finish", FinishFilter.class), sluice)
                      .addFilterUrlMapping("finish", "/*", DispatcherType.REQUEST)
                      .addFilterUrlMapping("limit", "/*", DispatcherType.REQUEST)
                      .addServlet(Servlets.servlet(TestServlet.class).addMapping("/")));
      manager.deploy();
      Undertow server =
          Undertow.builder().addHttpListener(0, "127.0.0.1").setHandler(manager.start()).build();
      server.start();
      return new Running(
          ((InetSocketAddress) server.getListenerInfo().getFirst().getAddress()).getPort(),
          "",
          () -> {
            manager.stop();
            manager.undeploy();
            server.stop();
          });
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatAbortsItsUploadKeepsItsCharge(boolean byReset) throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    try (Socket socket = app.open("POST", "/x?do=read", "Content-Length: 100")) {
      Probe.await("the servlet runs", () -> Probe.HANDLED.get() == 1);
      socket.setSoLinger(byReset, 0);
    }
    awaitEnded(1);
    assertThat(app.status("/x")).isEqualTo(429);
  }

  @Test
  void aFailureOfTheServerIsRefunded() throws Exception {
    deploy("limit = 1/min", "refund = 5xx");
    assertThat(settledStatus("POST", "/x?do=throw")).isEqualTo(500);
    assertThat(app.statuses(2, "/x")).containsExactly(200, 429);
  }
}
