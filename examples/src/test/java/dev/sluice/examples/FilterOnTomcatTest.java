package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Adapter;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.harness.War;
import java.net.Socket;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FilterOnTomcatTest extends FilterCases {
  @Override
  protected Container platform() {
    return Container.TOMCAT;
  }

  /// Jetty has no such setting: it reads only what has already arrived.
  @ParameterizedTest
  @EnumSource
  void aClientThatSendsAllOfALargeUploadStillReadsItsRefusal(Adapter adapter) throws Exception {
    start(adapter.install(new War(), "limit = 1/min"), Container.Option.DRAINS_UPLOADS);
    app.get("/x");
    byte[] body = new byte[20_000_000];
    try (Socket socket = app.open("POST", "/x", "Content-Length: " + body.length)) {
      socket.getOutputStream().write(body);
      assertThat(Running.statusOf(socket)).isEqualTo(429);
    }
  }
}
