package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.log.LogLines;
import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// Runs target/sluice.jar, as users do.
class BuiltJarTest {
  @TempDir Path folder;

  private static Process start(List<String> jvmOptions, Object... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(Shop.JAVA));
    command.addAll(jvmOptions);
    command.addAll(List.of("-jar", "target/sluice.jar"));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new ProcessBuilder(command).start();
  }

  private static Run finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  private static String jar(Object... arguments) throws Exception {
    return finish(start(List.of("-XX:TieredStopAtLevel=1"), arguments)).text();
  }

  @Test
  void bansAndUnblocksAClientOfARunningApplication() throws Exception {
    try (Shop shop = Shop.start(folder, List.of(), "/shop")) {
      assertThat(shop.get("/shop/")).isEqualTo(200);
      assertThat(jar("ban", "pages", "127.0.0.1", "2h", shop.pid())).startsWith("Banned 127.0.0.1");
      assertThat(shop.get("/shop/")).isEqualTo(429);
      assertThat(jar("reset", "pages", "127.0.0.1", shop.pid())).startsWith("Reset 127.0.0.1");
      assertThat(shop.get("/shop/")).isEqualTo(200);
    }
  }

  @Test
  @Tag("slow")
  void saysWhereALongReplayFoundNoRoom() throws Exception {
    Path rules = Files.writeString(folder.resolve("a.properties"), "limit = 1/min");
    String line = LogLines.line("192.0.2.1", 0, "GET /" + "a".repeat(200), 200) + "\n";
    Path log = Files.writeString(folder.resolve("log"), line.repeat(50_000));
    Path missing = folder.resolve("missing");
    Run run =
        finish(start(List.of("-Xmx64m", "-Djava.io.tmpdir=" + missing), "replay", rules, log));
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("needs room for a temporary file", missing + " failed");
  }

  @Test
  @Tag("slow")
  void replaysTenMillionClientsFromStandardInputInASmallHeap() throws Exception {
    Path rules = Files.writeString(folder.resolve("a.properties"), "limit = 1/min");
    Process replay = start(List.of("-Xmx256m"), "replay", rules, "-", "--json");
    try (BufferedWriter log = replay.outputWriter(UTF_8)) {
      for (int i = 0; i < 10_000_000; i++) {
        // Each thousandth line repeats the client before it.
        int client = i % 1000 == 999 ? i - 1 : i;
        String address = "10." + (client >> 16) + "." + (client >> 8 & 255) + "." + (client & 255);
        log.write(LogLines.line(address, i / 1000, "GET /", 200) + "\n");
      }
    }
    JsonNode rule = finish(replay).json().at("/rules/0");
    assertThat(rule.get("clients").asInt()).isEqualTo(9_990_000);
    assertThat(rule.get("clientsRefused").asInt()).isEqualTo(10_000);
  }
}
