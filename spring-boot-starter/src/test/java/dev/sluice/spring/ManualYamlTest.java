package dev.sluice.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.internal.config.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.ByteArrayResource;

/// Loads the manual's YAML as start-up does, but opens no store. The examples test its other
/// snippets.
class ManualYamlTest {
  private static final Pattern YAML = Pattern.compile("(?s)```yaml\\R(.*?)```");

  static List<String> snippets() throws IOException {
    List<String> snippets = new ArrayList<>();
    try (Stream<Path> docs = Files.walk(Path.of("../docs"))) {
      for (Path file : Stream.concat(Stream.of(Path.of("../README.md")), docs).toList()) {
        if (file.toString().endsWith(".md")) {
          YAML.matcher(Files.readString(file)).results().forEach(it -> snippets.add(it.group(1)));
        }
      }
    }
    return snippets;
  }

  @ParameterizedTest
  @MethodSource("snippets")
  void hasNoFault(String yaml) throws IOException {
    try (GenericApplicationContext context = new GenericApplicationContext()) {
      new YamlPropertySourceLoader()
          .load("manual", new ByteArrayResource(yaml.getBytes(UTF_8)))
          .forEach(context.getEnvironment().getPropertySources()::addFirst);
      context.refresh();
      Sources sources = new Sources(new BootDeployment(context), RateLimitConfig.builder().build());
      assertThat(sources.read(new byte[0]).rules.isEmpty()).isEqualTo(!yaml.contains("limit:"));
    }
  }
}
