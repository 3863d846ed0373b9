package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.AccessLogValve;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Replays the logs that real servers write.
class ServerLogsTest {
  private static final String RULES =
      """
      rule.login.path = /login
      rule.login.limit = 3/h
      rule.bots.when = header:User-Agent is *Bot
      rule.bots.limit = 1/h
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"common", "combined"})
  void tomcat(String pattern) throws Exception {
    Tomcat tomcat = Shop.tomcat(folder);
    AccessLogValve valve = new AccessLogValve();
    valve.setPattern(pattern);
    valve.setDirectory(folder.toString());
    valve.setRotatable(false);
    tomcat.getHost().getPipeline().addValve(valve);
    tomcat.start();
    try {
      drive(tomcat.getConnector().getLocalPort());
    } finally {
      tomcat.stop();
      tomcat.destroy();
    }
    check(folder.resolve("access_log"), pattern.equals("combined"));
  }

  @ParameterizedTest
  @ValueSource(strings = {CustomRequestLog.NCSA_FORMAT, CustomRequestLog.EXTENDED_NCSA_FORMAT})
  void jetty(String format) throws Exception {
    Path log = folder.resolve("request.log");
    Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    jetty.setRequestLog(new CustomRequestLog(log.toString(), format));
    jetty.start();
    try {
      drive(((ServerConnector) jetty.getConnectors()[0]).getLocalPort());
      // Jetty logs a request just after it has answered.
      for (int tries = 0; tries < 500 && Files.readAllLines(log).size() < 9; tries++) {
        Thread.sleep(10);
      }
    } finally {
      jetty.stop();
    }
    check(log, format.contains("User-Agent"));
  }

  private static void drive(int port) throws IOException {
    for (String path : "/login /login?a=b /l%6Fgin /login;a=b /login/".split(" ", -1)) {
      send(port, "POST /shop" + path, "Firefox");
    }
    send(port, "GET /shop/a", "a \"quoted\" \\ Bot");
    send(port, "GET /shop/b", "a \"quoted\" \\ Bot");
    send(port, "GET /login", "Firefox");
    send(port, "OPTIONS *", "Firefox");
  }

  private static void send(int port, String request, String agent) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String head =
          " HTTP/1.1\r\nHost: a\r\nConnection: close\r\nUser-Agent: " + agent + "\r\n\r\n";
      socket.getOutputStream().write((request + head).getBytes(ISO_8859_1));
      assertThat(socket.getInputStream().readAllBytes()).isNotEmpty();
    }
  }

  private void check(Path log, boolean hasAgent) throws IOException {
    Path rules = Files.writeString(folder.resolve("sluice.properties"), RULES);
    JsonNode report = Run.of("replay", rules, log, "--context-path=/shop", "--json").json();
    String lines = Files.readString(log);
    assertThat(report.toString()).as(lines).startsWith("{\"requests\":8,\"skipped\":1,");
    assertThat(report.at("/rules/0/matched").asInt()).as(lines).isEqualTo(5);
    assertThat(report.at("/rules/0/refused").asInt()).isEqualTo(2);
    assertThat(report.get("refused").asInt()).as(lines).isEqualTo(hasAgent ? 3 : 2);
    assertThat(report.get("notReplayed").size()).isEqualTo(hasAgent ? 0 : 1);
  }
}
