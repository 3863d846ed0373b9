package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.War;
import dev.sluice.examples.harness.WebSocketListener;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilterOnJettyTest extends FilterCases {
  @Override
  protected Container platform() {
    return Container.JETTY;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theFilterSeesWebSocketHandshakes(boolean declared) throws Exception {
    War war =
        (declared
                ? new War().sluice("limit", settings("limit = 2/min"))
                : new War().file("WEB-INF/sluice.properties", "limit = 2/h"))
            .xml(
                "<listener><listener-class>"
                    + WebSocketListener.class.getName()
                    + "</listener-class></listener>");
    start(war.servlets().packed(), Container.Option.WEB_SOCKETS);
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      statuses.add(handshake());
    }
    assertThat(statuses).containsExactly(101, 101, 429, 429, 429);
  }

  private int handshake() throws InterruptedException {
    URI uri = URI.create("ws://127.0.0.1:" + app.port() + app.contextPath() + "/socket");
    try (HttpClient client = HttpClient.newHttpClient()) {
      client.newWebSocketBuilder().buildAsync(uri, new WebSocket.Listener() {}).get().abort();
      return 101;
    } catch (ExecutionException e) {
      return ((WebSocketHandshakeException) e.getCause()).getResponse().statusCode();
    }
  }
}
