package dev.sluice.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.harness.War;
import dev.sluice.examples.manual.Page.Snippet;
import dev.sluice.internal.config.Sources;
import dev.sluice.spi.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Loads what the manual tells its reader to paste.
class SnippetsTest {
  @TempDir Path folder;

  static List<Snippet> properties() throws IOException {
    return Page.allSnippets("properties");
  }

  static List<Snippet> quotations() throws IOException {
    return properties().stream().filter(snippet -> !filesQuotedBy(snippet).isEmpty()).toList();
  }

  static List<Snippet> webXml() throws IOException {
    return Page.allSnippets("xml").stream().filter(it -> it.text().contains("<filter")).toList();
  }

  /// Reads as start-up does, but opens no store. Quarkus's own settings are left out.
  @ParameterizedTest
  @MethodSource("properties")
  void propertiesHaveNoFault(Snippet snippet) throws IOException {
    // Some snippets show general settings alone, and a file must have a rule.
    String text = snippet.text().replaceAll("(?m)^quarkus\\..*", "") + "rule.another.limit = 1/s";
    Path file = Files.writeString(folder.resolve("sluice.properties"), text);
    boolean forValve = snippet.page().file().endsWith("tomcat-valve.md");
    Sources sources = new Sources(new Reading(file, forValve), RateLimitConfig.builder().build());
    assertThat(sources.read(text.getBytes(UTF_8)).rules).containsKey("another");
  }

  @ParameterizedTest
  @MethodSource("quotations")
  void aQuotedRecipeHasThoseLines(Snippet snippet) throws IOException {
    assertThat(snippet.text().lines())
        .isSubsetOf(Files.readAllLines(filesQuotedBy(snippet).getFirst()));
  }

  @ParameterizedTest
  @MethodSource("webXml")
  void aWebXmlLimitsRequestsOnTomcat(Snippet snippet) throws Exception {
    Path file = Files.writeString(folder.resolve("sluice.properties"), "limit = 5/min");
    String xml =
        snippet
            .text()
            .replaceAll("/etc/[\\w/]+\\.properties", Matcher.quoteReplacement(file.toString()));
    War war = War.withoutClasses().file("WEB-INF/sluice.properties", "limit = 5/min");
    try (Running app = Container.TOMCAT.deploy(war.xml(xml).servlets().unpacked())) {
      assertThat(app.get("/x").header("X-RateLimit-Limit")).isNotNull();
    }
  }

  private static List<Path> filesQuotedBy(Snippet snippet) {
    return Page.linksIn(snippet.lead()).stream()
        .filter(link -> link.endsWith(".properties"))
        .map(snippet.page()::fileOf)
        .toList();
  }

  private record Reading(Path file, boolean seesContainerLogins) implements Deployment {
    @Override
    public String name() {
      return "manual";
    }

    @Override
    public Map<String, String> settings() {
      return Map.of("config", file.toString());
    }
  }
}
