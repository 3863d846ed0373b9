package dev.sluice.examples.quarkus;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What the feature does on Quarkus REST. The tests share one application, each with its own rules.
class FeatureOnQuarkusIT {
  private static final String LIMIT = "X-RateLimit-Limit";
  private static final String REMAINING = "X-RateLimit-Remaining";
  private static final String XFF = "X-Forwarded-For";

  private static App app;

  @BeforeAll
  static void start() throws Exception {
    app =
        new App(
            Stream.of(
                    rule("path", "limit=2/h"),
                    rule("query", "limit=1/h", "key=query:q"),
                    rule("failure", "limit=3/h", "refund=5xx"),
                    rule("stream", "limit=3/h", "refund=2xx"),
                    rule("leaving", "limit=3/h", "refund=2xx,4xx,5xx"),
                    rule("role", "limit=1/h", "plan=role:staff", "limit.staff=5/h"),
                    rule("form", "limit=3/h", "key=form:name"),
                    rule("busy", "limit=1 at once"),
                    rule("login", "limit=2/h"),
                    rule("unmatched", "limit=2/h"),
                    List.of(
                        "sluice.rule.nowhere.limit=1/h",
                        "sluice.rule.nowhere.path=/nowhere",
                        "sluice.trusted-proxies=127.0.0.1"))
                .flatMap(List::stream)
                .toArray(String[]::new));
  }

  private static List<String> rule(String name, String... settings) {
    return Stream.concat(Stream.of("path=/answers/" + name + "/*"), Stream.of(settings))
        .map(setting -> "sluice.rule." + name + "." + setting)
        .toList();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  private static String[] login(String user, String password) {
    byte[] pair = (user + ":" + password).getBytes(US_ASCII);
    return new String[] {"Authorization", "Basic " + Base64.getEncoder().encodeToString(pair)};
  }

  private static Socket open(String target) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), app.port);
    socket.setSoTimeout(20_000);
    String head = "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    socket.getOutputStream().write(head.getBytes(US_ASCII));
    return socket;
  }

  private static int rawStatus(String target) throws IOException {
    try (Socket socket = open(target)) {
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), US_ASCII).substring(9));
    }
  }

  @Test
  void theNearestAnnotationApplies() {
    assertThat(app.statusesOf("/shop", "/shop/shelf", "/shop")).containsExactly(200, 200, 429);
    assertThat(app.statuses(4, "/shop/search")).containsExactly(200, 200, 200, 429);
    assertThat(app.statuses(4, "/shop/health")).containsOnly(200);
    assertThat(app.get("/shop/shelf/reviews").headers().allValues(LIMIT)).containsExactly("7");
  }

  @Test
  void aLocatorsLimitCountsTheLookUpsThatFailToo() {
    assertThat(app.statusesOf("/shop/products/1", "/shop/products/2", "/shop/products/1"))
        .containsExactly(200, 200, 429);
    assertThat(app.statuses(2, "/shop/products/0")).containsExactly(404, 429);
  }

  @Test
  void noSpellingOfAPathEscapesItsRule() throws Exception {
    assertThat(app.statusesOf("/answers/path/loop", "/answers/path/worker")).containsOnly(200);
    for (String path :
        List.of("path/loop", "path/worker/", "%70ath/loop", "path;a=b/loop", "x/../path/loop")) {
      assertThat(rawStatus("/answers/" + path)).as(path).isEqualTo(429);
    }
    HttpResponse<String> refusal = app.get("/answers/path/loop");
    assertThat(refusal.headers().allValues("Content-Type"))
        .containsExactly("application/problem+json");
    assertThat(refusal.headers().allValues("Retry-After")).hasSize(1);
    assertThat(refusal.body()).contains("Too Many Requests");
  }

  @Test
  void aQueryIsAKey() {
    String path = "/answers/query/loop?q=";
    assertThat(app.statusesOf(path + "a", path + "%61", path + "b")).containsExactly(200, 429, 200);
  }

  private static HttpResponse<String> post(String path, String form) {
    return app.send(
            app.request(path, "Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form)))
        .join();
  }

  @Test
  void aFormIsAKeyAndIsStillReadWhole() {
    String form = "name=Zo%C3%AB&note=a+b";
    assertThat(post("/answers/form/loop", form).body()).isEqualTo("Zoë a b");
    assertThat(post("/answers/form/worker", form).body()).isEqualTo("Zoë a b");
    assertThat(post("/answers/form/body", form).body()).isEqualTo(form);
    assertThat(post("/answers/form/loop?name=other", form).statusCode()).isEqualTo(429);
    assertThat(post("/answers/form/loop", "name=ann").statusCode()).isEqualTo(200);
    assertThat(post("/answers/form/loop", "name=" + "x".repeat(5000)).statusCode()).isEqualTo(413);
  }

  @Test
  void aClientThatLeavesGivesUpItsPlaceInFlight() throws Exception {
    for (String path : List.of("later", "events")) {
      try (Socket _ = open("/answers/busy/" + path)) {
        app.awaitAnswer("/answers/x/held", 1);
        assertThat(app.statuses(1, "/answers/busy/loop")).containsExactly(429);
      }
      app.awaitAnswer("/answers/busy/loop", "ok");
      app.get("/answers/x/release");
    }
  }

  @Test
  void requestsThatReachNoMethodAreChargedAndRefused() {
    assertThat(app.statuses(2, "/nowhere")).containsExactly(404, 429);
    var post = app.request("/answers/unmatched/client").POST(BodyPublishers.noBody());
    assertThat(app.send(post).join().statusCode()).isEqualTo(405);
    assertThat(app.statuses(2, "/answers/unmatched/other")).containsExactly(404, 429);
    assertThat(app.send(post).join().body()).contains("Too Many Requests");
  }

  @Test
  void theClientIsFound() {
    assertThat(app.get("/answers/x/client").body()).isEqualTo("127.0.0.1");
    assertThat(app.get("/answers/x/client", XFF, "192.0.2.1").body()).isEqualTo("192.0.2.1");
  }

  @Test
  void usersAndRolesAreKnownOnTheEventLoop() {
    assertThat(app.statuses(5, "/shop/account", login("ann", "right")))
        .containsExactly(200, 200, 200, 200, 429);
    assertThat(app.statuses(1, "/shop/account", login("bob", "right"))).containsExactly(200);
    assertThat(app.get("/answers/role/private", login("ann", "right")).headers().allValues(LIMIT))
        .containsExactly("5");
  }

  @Test
  void failedLoginsCount() {
    assertThat(app.statuses(3, "/answers/login/private", login("ann", "wrong")))
        .containsExactly(401, 401, 429);
    assertThat(app.statuses(1, "/answers/login/private", login("ann", "right")))
        .containsExactly(429);
  }

  @Test
  void anUnmappedExceptionHasItsHeadersAndIsRefunded() {
    for (String path : List.of("loop?status=500", "worker?status=500", "loop?status=503")) {
      HttpResponse<String> response = app.get("/answers/failure/" + path);
      assertThat(response.statusCode()).isGreaterThanOrEqualTo(500);
      assertThat(response.headers().allValues(REMAINING)).as(path).containsExactly("2");
      app.awaitAnswer("/answers/failure/left", 3);
    }
    assertThat(app.statuses(4, "/answers/failure/loop")).containsExactly(200, 200, 200, 429);
  }

  @Test
  void aStreamSettlesWhenItEnds() {
    var stream = app.send(app.request("/answers/stream/events"));
    app.awaitAnswer("/answers/x/held", 1);
    assertThat(app.get("/answers/stream/left").body()).isEqualTo("2");
    app.get("/answers/x/release");
    assertThat(stream.join().headers().allValues(REMAINING)).containsExactly("2");
    app.awaitAnswer("/answers/stream/left", 3);
  }

  @Test
  void aClientThatLeavesKeepsItsCharge() throws Exception {
    for (String path : List.of("later", "events")) {
      try (Socket _ = open("/answers/leaving/" + path)) {
        app.awaitAnswer("/answers/x/held", 1);
      }
      // The one event loop has seen the connection close by the time that it has answered this.
      app.statuses(3, "/shop/health");
      app.get("/answers/x/release");
    }
    assertThat(app.get("/answers/leaving/loop").headers().allValues(REMAINING))
        .containsExactly("0");
    app.awaitAnswer("/answers/leaving/left", 1);
  }
}
