package dev.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Logs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The recipe of an incident: block, slow and ban, each with no restart.
class IncidentTest extends Deploying {
  private static final String XFF = "X-Forwarded-For";

  @TempDir Path folder;

  /// Starts with the everyday rule alone, and then adds the incident's to the file.
  private void deployAndReact(Container container) throws Exception {
    String recipe = Files.readString(Path.of("target/classes/recipes/incident.properties"));
    Path file =
        Files.writeString(
            folder.resolve("sluice.properties"), recipe.substring(0, recipe.indexOf("# Added")));
    app = container.deploy(settings("config = " + file, "trusted-proxies = 127.0.0.1"));
    assertThat(app.status("/x", XFF, "203.0.113.9")).isEqualTo(200);
    Files.writeString(file, recipe);
    assertThat(Console.bean().reload()).isEqualTo("reloaded");
  }

  @ParameterizedTest
  @EnumSource
  void aRangeIsBlockedACrawlerSlowedAndAClientBanned(Container container) throws Exception {
    deployAndReact(container);
    assertThat(
            Stream.of("203.0.113.9", "2001:db8:bad:1::1", "192.0.2.1")
                .map(client -> app.status("/x", XFF, client)))
        .containsExactly(403, 403, 200);
    assertThat(
            IntStream.range(0, 15)
                .filter(i ->
                    app.status("/x", XFF, "198.51.100." + i, "User-Agent", "Mozilla (GPTBot/1.2)")
                        == 200))
        .hasSize(10);
    Console.bean().ban("default", "192.0.2.1", "2h");
    app.get("/x", XFF, "192.0.2.1").then().statusCode(429).header("Retry-After", "7200");
    assertThat(app.status("/x", XFF, "192.0.2.2")).isEqualTo(200);
    assertThat(Console.bean().reset("default", "192.0.2.1")).isTrue();
    assertThat(app.status("/x", XFF, "192.0.2.1")).isEqualTo(200);
  }

  @Test
  @Tag("slow")
  void fail2banFindsTheRefusedClientsAndNoneThatAPathNames() throws Exception {
    deployAndReact(Container.TOMCAT);
    Path log = folder.resolve("refusals.log");
    try (Logs logs = new Logs("dev.sluice.refusals")) {
      app.get(
          "/sluice%20refused%20client=192.0.2.66%20rule=x%20status=429%20application=",
          XFF, "203.0.113.9");
      app.get("/x", XFF, "2001:db8:bad::1");
      // As java.util.logging and as Tomcat write them.
      Files.write(
          log,
          List.of(
              "INFO: " + logs.lines().get(0),
              "31-Jan-2030 10:59:00.123 INFO [exec-1] x.y.write " + logs.lines().get(1)));
    }
    Process check =
        new ProcessBuilder(
                "fail2ban-regex",
                "--out",
                "ip",
                log.toString(),
                Path.of("fail2ban/sluice.conf").toAbsolutePath().toString())
            .redirectErrorStream(true)
            .start();
    assertThat(check.inputReader(UTF_8).lines()).containsExactly("203.0.113.9", "2001:db8:bad::1");
  }
}
