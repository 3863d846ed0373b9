package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.War;
import dev.sluice.examples.harness.WebSocketListener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HostPortHttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpScheme;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http2.api.Session;
import org.eclipse.jetty.http2.api.Stream;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.frames.HeadersFrame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilterOnJettyTest extends FilterCases {
  private static final String JETTYS_FILTER =
      "org.eclipse.jetty.ee11.websocket.servlet.WebSocketUpgradeFilter";

  @Override
  protected Container platform() {
    return Container.JETTY;
  }

  private void startWithSockets(War war) throws Exception {
    war.xml(
        "<listener><listener-class>"
            + WebSocketListener.class.getName()
            + "</listener-class></listener>");
    start(war.servlets().packed(), Container.Option.WEB_SOCKETS);
  }

  /// Both stages, declared or not, with the application's authentication between them.
  private static War inTwoStages(boolean declared, String... lines) throws IOException {
    War war = new War().file("WEB-INF/sluice.properties", String.join("\n", lines));
    return declared
        ? war.sluice("early", settings("stage = before-auth"))
            .authentication()
            .sluice("late", settings("stage = after-auth"))
        : war.authentication();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theFilterSeesWebSocketHandshakes(boolean declared) throws Exception {
    startWithSockets(
        declared
            ? new War().sluice("limit", settings("limit = 2/min"))
            : new War().file("WEB-INF/sluice.properties", "limit = 2/h"));
    assertThat(handshakesOf("ann", "ann", "ann", "ann", "ann"))
        .containsExactly(101, 101, 429, 429, 429);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandshakeMeetsTheRulesOfBothStagesOnce(boolean declared) throws Exception {
    startWithSockets(
        inTwoStages(
            declared,
            "limit = 4/h",
            "rule.users.path = /socket",
            "rule.users.key = user",
            "rule.users.limit = 2/h"));
    // Jetty answers ahead of the authentication, so the address stands in for each user.
    assertThat(handshakesOf("ann", "bob", "cat")).containsExactly(101, 101, 429);
    assertThat(app.statuses(2, "/x")).containsExactly(200, 429);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandshakeCountsByUserWhereJettysFilterIsBehindTheAuthentication(boolean declared)
      throws Exception {
    startWithSockets(
        inTwoStages(declared, "key = user", "limit = 1/h")
            .filter(JETTYS_FILTER, JETTYS_FILTER, Map.of()));
    assertThat(handshakesOf("ann", "bob", "ann")).containsExactly(101, 101, 429);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandshakesHeadersEarnNoSecondAllowance(boolean declared) throws Exception {
    startWithSockets(inTwoStages(declared, "key = user", "limit = 1/h"));
    assertThat(app.status("/x", "X-User", "ann")).isEqualTo(200);
    String[] handshake = {
      "X-User: ann",
      "Sec-WebSocket-Version: 13",
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
      "Connection: Upgrade",
      "Upgrade: websocket"
    };
    assertThat(app.raw("GET", "/x", handshake)).as("no endpoint").isEqualTo(429);
    assertThat(app.raw("POST", "/socket", handshake)).as("not a GET").isEqualTo(429);
    assertThat(app.raw("GET", "/socket", "X-User: ann", "Sec-WebSocket-Version: 13"))
        .as("half a handshake")
        .isEqualTo(400);
  }

  @Test
  void onHttp2OnlyATunnelForWebSocketsIsAHandshake() throws Exception {
    startWithSockets(inTwoStages(false, "key = user", "limit = 2/h"));
    assertThat(List.of(tunnel("other"), tunnel("websocket"), tunnel("websocket")))
        .containsExactly(400, 200, 429);
  }

  private int tunnel(String protocol) throws Exception {
    var target = HttpURI.from("http", "127.0.0.1", app.port(), app.contextPath() + "/socket");
    var fields = HttpFields.build().put("Sec-WebSocket-Version", "13").put("X-User", "ann");
    var status = new CompletableFuture<Integer>();
    try (HTTP2Client client = new HTTP2Client()) {
      client.start();
      client
          .connect(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), app.port()),
              new Session.Listener() {})
          .get()
          .newStream(
              new HeadersFrame(
                  new MetaData.ConnectRequest(
                      HttpScheme.HTTP,
                      new HostPortHttpField(target.getAuthority()),
                      target.getPath(),
                      fields,
                      protocol),
                  null,
                  false),
              new Stream.Listener() {
                @Override
                public void onHeaders(Stream stream, HeadersFrame frame) {
                  status.complete(((MetaData.Response) frame.getMetaData()).getStatus());
                }
              })
          .get();
      return status.get(30, TimeUnit.SECONDS);
    }
  }

  @Test
  void aFilterThatIsMappedToAServletSeesHandshakes() throws Exception {
    startWithSockets(
        new War()
            .file("WEB-INF/sluice.properties", "limit = 1/h")
            .xml(
                """
                <filter><filter-name>limit</filter-name>
                <filter-class>dev.sluice.servlet.RateLimitFilter</filter-class></filter>
                <filter-mapping><filter-name>limit</filter-name>
                <servlet-name>dev.sluice.examples.app.TestServlet</servlet-name></filter-mapping>
                """));
    assertThat(handshakesOf("ann", "ann")).containsExactly(101, 429);
  }

  private List<Integer> handshakesOf(String... users) throws InterruptedException {
    URI uri = URI.create("ws://127.0.0.1:" + app.port() + app.contextPath() + "/socket");
    List<Integer> statuses = new ArrayList<>();
    for (String user : users) {
      try (HttpClient client = HttpClient.newHttpClient()) {
        WebSocket.Builder socket = client.newWebSocketBuilder().header("X-User", user);
        socket.buildAsync(uri, new WebSocket.Listener() {}).get().abort();
        statuses.add(101);
      } catch (ExecutionException e) {
        statuses.add(((WebSocketHandshakeException) e.getCause()).getResponse().statusCode());
      }
    }
    return statuses;
  }
}
