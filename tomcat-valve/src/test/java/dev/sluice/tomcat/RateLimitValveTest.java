package dev.sluice.tomcat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RateLimitValveTest {
  private static final String VALVE =
      "<Valve className='dev.sluice.tomcat.RateLimitValve' config='conf/sluice.properties'/>";
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String LOGIN =
      """
      rule.login.path = /j_security_check
      rule.login.methods = POST
      rule.login.key = form:j_username + ip
      rule.login.limit = 5/15m
      rule.login.refund = 3xx
      rule.login.lockout = 30m
      """;

  private Installation tomcat;

  @BeforeEach
  void install(@TempDir Path base) {
    tomcat = new Installation(base);
  }

  @AfterEach
  void stop() throws Exception {
    tomcat.close();
  }

  /// Starts /shop with a FORM login and /api with BASIC, and the Valve on their Host.
  private void onHost(String rules) throws Exception {
    tomcat
        .file("conf/sluice.properties", "trusted-proxies = 127.0.0.1\n" + rules)
        .application("shop", "FORM", "")
        .application("api", "BASIC", "")
        .start(VALVE);
  }

  /// A client with its own address and cookies.
  private final class Browser {
    private final String address;
    private final HttpClient client;

    Browser(String address, HttpClient.Version version) {
      this.address = address;
      this.client =
          HttpClient.newBuilder().version(version).cookieHandler(new CookieManager()).build();
    }

    Browser(String address) {
      this(address, HttpClient.Version.HTTP_1_1);
    }

    HttpRequest.Builder to(String path) {
      return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + tomcat.port() + path))
          .header("X-Forwarded-For", address)
          .timeout(Duration.ofSeconds(20));
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
      return client.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }

    HttpResponse<String> post(String path, String form) {
      return send(to(path).header("Content-Type", FORM).POST(BodyPublishers.ofString(form)));
    }

    List<Integer> statuses(String... paths) {
      return Stream.of(paths).map(path -> send(to(path)).statusCode()).toList();
    }

    /// Tomcat shows its error page with 200, and redirects after the right password.
    int logIn(String user, String password) {
      send(to("/shop/private/x"));
      return post(
              "/shop/private/j_security_check", "j_username=" + user + "&j_password=" + password)
          .statusCode();
    }

    int basic(String credentials) {
      return send(to("/api/private/x")
              .header(
                  "Authorization",
                  "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8))))
          .statusCode();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theSixthWrongPasswordIsRefusedAndAnotherClientStillLogsIn(boolean onHost) throws Exception {
    tomcat
        .file("conf/sluice.properties", "trusted-proxies = 127.0.0.1\n" + LOGIN)
        .application("shop", "FORM", onHost ? "" : VALVE)
        .start(onHost ? VALVE : "");
    Browser guesser = new Browser("203.0.113.1");
    assertThat(IntStream.range(0, 6).mapToObj(i -> guesser.logIn("ann", "guess" + i)))
        .containsExactly(200, 200, 200, 200, 200, 429);
    assertThat(guesser.logIn("ann", "right")).isEqualTo(429);
    assertThat(guesser.logIn("bob", "right")).as("another name").isEqualTo(303);
    for (int i = 0; i < 7; i++) {
      Browser ann = new Browser("203.0.113.2");
      assertThat(ann.logIn("ann", "right")).isEqualTo(303);
      assertThat(ann.send(ann.to("/shop/private/x")).body()).isEqualTo("/private/x for ann");
    }
  }

  @Test
  void everyWayInWhichTomcatTakesAPasswordCounts() throws Exception {
    onHost(LOGIN + "rule.login.exclude = /static/*");
    Browser guesser = new Browser("203.0.113.1");
    String guess = "j_username=ann&j_password=guess";
    assertThat(
            Stream.of(
                guesser.post("/shop/j_security_check", guess),
                guesser.post("/shop/static/a/j_security_check", guess),
                guesser.post("/shop/j_security_%63heck;x=1", guess),
                guesser.post("/shop/j_security_check?" + guess, "j_username=decoy")))
        .extracting(HttpResponse::body)
        .containsOnly("/wrong for null");
    guesser.statuses("/shop/j_security_check?" + guess);
    assertThat(guesser.logIn("ann", "right")).isEqualTo(429);
  }

  @Test
  void aUserWhoHasLoggedInGetsRoundNoRuleByThatEnding() throws Exception {
    onHost("path = /private/export/*\nlimit = 1/min");
    Browser ann = new Browser("203.0.113.1");
    ann.logIn("ann", "right");
    assertThat(
            ann.statuses(
                "/shop/private/x",
                "/shop/private/export/a",
                "/shop/private/export/j_security_check"))
        .containsExactly(200, 200, 429);
  }

  @Test
  void basicLoginsAreLimitedAndThenTheirUsers() throws Exception {
    onHost(
        """
        rule.login.when = basic-user
        rule.login.key = basic-user + ip
        rule.login.limit = 2/15m
        rule.login.refund = 2xx, 429
        rule.each.key = user
        rule.each.limit = 2/min
        """);
    Browser one = new Browser("203.0.113.1");
    assertThat(Stream.of("ann:a", "ann:b", "ann:right", "bob:right").map(one::basic))
        .containsExactly(401, 401, 429, 200);
    assertThat(
            Stream.of("bob:right", "bob:right", "ann:right").map(new Browser("203.0.113.2")::basic))
        .containsExactly(200, 429, 200);
  }

  @Test
  void aHostKeepsOneCountForAllApplicationsAndThroughTheirReloads() throws Exception {
    onHost(
        "rule.all.limit = 4/min\nrule.each.key = user\nrule.each.path = /private/*\nrule.each.limit = 1/min");
    Browser client = new Browser("203.0.113.1");
    assertThat(client.statuses("/shop/", "/nowhere")).containsExactly(200, 404);
    assertThat(client.basic("ann:right")).isEqualTo(200);
    tomcat.context("/api").reload();
    assertThat(new Browser("203.0.113.2").basic("ann:right")).isEqualTo(429);
    assertThat(client.statuses("/api/", "/api/", "/shop/")).containsExactly(200, 429, 429);
  }

  @Test
  void onAHostAPatternMayBeginWithAContextPath() throws Exception {
    onHost(
        "rule.one.path = /api/a/*\nrule.one.limit = 1/min\nrule.any.path = /b\nrule.any.limit = 1/min\nrule.home.path = /shop\nrule.home.limit = 1/min");
    assertThat(
            new Browser("203.0.113.1")
                .statuses(
                    "/api/a/1", "/api/a/2", "/shop/a/1", "/api/b", "/shop/b", "/shop/", "/shop/"))
        .containsExactly(200, 429, 200, 200, 429, 200, 429);
  }

  @ParameterizedTest
  @EnumSource
  void theApplicationStillReadsItsFormWholeAndInItsOwnEncoding(HttpClient.Version version)
      throws Exception {
    onHost("methods = POST\nkey = form:name\nlimit = 3/min");
    Browser client = new Browser("203.0.113.1", version);
    client.statuses("/shop/");
    String form = "padding=" + "x".repeat(100_000) + "&name=Zo%C3%AB";
    assertThat(client.post("/shop/name", form))
        .returns("Zoë", HttpResponse::body)
        .returns(version, HttpResponse::version);
    assertThat(client.post("/shop/body", form).body()).isEqualTo(form);
    var chunked =
        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(form.getBytes(UTF_8)));
    assertThat(
            client
                .send(
                    client
                        .to("/shop/name")
                        .header("Content-Type", FORM)
                        .expectContinue(true)
                        .POST(chunked))
                .body())
        .isEqualTo("Zoë");
    assertThat(client.post("/shop/name", form).statusCode()).isEqualTo(429);
    assertThat(client.post("/shop/name", "name=Al").body()).isEqualTo("Al");
    assertThat(client.post("/shop/name", "name=" + "x".repeat(2 << 20)).statusCode())
        .isEqualTo(413);
  }

  @Test
  void aFormThatNobodyReadsLeavesNothingForTheConnectionsNextRequest() throws Exception {
    onHost("key = form:name\nlimit = 9/min");
    String post =
        "POST /shop/%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: "
            + FORM
            + "\r\nContent-Length: 8\r\nConnection: %s\r\n\r\nname=%s";
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), tomcat.port())) {
      socket.setSoTimeout(20_000);
      socket
          .getOutputStream()
          .write(
              (post.formatted("x", "keep-alive", "one") + post.formatted("body", "close", "two"))
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("/x for null")
          .endsWith("\r\n\r\nname=two");
    }
  }

  @Test
  void aFormThatWasSentBeforeTheLoginArrivesAfterIt() throws Exception {
    onHost("path = /private/name\nkey = form:name\nlimit = 9/min");
    Browser ann = new Browser("203.0.113.1");
    assertThat(ann.post("/shop/private/name", "name=kept").body()).isEqualTo("/form for null");
    assertThat(ann.post("/shop/j_security_check", "j_username=ann&j_password=right").statusCode())
        .isEqualTo(303);
    assertThat(ann.send(ann.to("/shop/private/name")).body()).isEqualTo("kept");
  }

  @Test
  void theApplicationsErrorPageCanWordAHostsRefusal() throws Exception {
    onHost("limit = 0\nrefusal.error-page = true");
    Browser client = new Browser("203.0.113.1");
    assertThat(client.send(client.to("/shop/x")))
        .returns(429, HttpResponse::statusCode)
        .returns("/busy for null", HttpResponse::body);
  }

  @Test
  void theValveMayTakeOverAnApplicationsOwnFile() throws Exception {
    tomcat
        .file("webapps/shop/WEB-INF/sluice.properties", LOGIN + "limit = 2/min")
        .application("shop", "FORM", VALVE.replace("conf/", "/WEB-INF/"))
        .start("");
    assertThat(new Browser("203.0.113.1").statuses("/shop/", "/shop/", "/shop/"))
        .containsExactly(200, 200, 429);
  }

  @Test
  void aWrongFileStopsTomcatWithItsLine() {
    assertThatThrownBy(() -> onHost("limit = 10r/s"))
        .rootCause()
        .hasMessageContainingAll("sluice.properties, line 2", "write 10/s");
  }

  @Test
  void behindTheAuthenticatorItDoesNotStart() throws Exception {
    String authenticator =
        "<Valve className='org.apache.catalina.authenticator.FormAuthenticator'/>";
    tomcat
        .file("conf/sluice.properties", LOGIN)
        .application("shop", "FORM", authenticator + VALVE)
        .start("");
    assertThat(new Browser("203.0.113.1").statuses("/shop/")).containsExactly(404);
  }
}
