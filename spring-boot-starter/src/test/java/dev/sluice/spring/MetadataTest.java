package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.SettingDescription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/// Holds the metadata that editors read to the table of settings.
class MetadataTest {
  private static final Path IN_JAR =
      Path.of("src/main/resources/META-INF/spring-configuration-metadata.json");
  private static final Path FRESH = Path.of("target").resolve(IN_JAR.getFileName());
  private static final Set<String> LISTS =
      Set.of(
          "limit",
          "path",
          "exclude",
          "methods",
          "refund",
          "exempt",
          "headers",
          "trusted-proxies",
          "cors-origins");

  @Test
  void theMetadataDescribesEverySetting() throws IOException {
    List<String> properties = new ArrayList<>();
    properties.add(property("enabled", "java.lang.Boolean", "Whether Sluice runs", "true"));
    properties.add(
        property(
            "rule",
            "java.util.Map<java.lang.String,java.util.Map<java.lang.String,java.lang.Object>>",
            "Rules by their names. Each takes "
                + SettingDescription.all().stream()
                    .filter(SettingDescription::ofRules)
                    .map(SettingDescription::name)
                    .collect(Collectors.joining(", ")),
            null));
    for (SettingDescription setting : SettingDescription.all()) {
      // The starter has both stages.
      if (!setting.name().equals("stage")) {
        properties.add(
            property(setting.name(), typeOf(setting), setting.help(), setting.byDefault()));
      }
    }
    Files.writeString(
        FRESH, "{\"properties\": [\n  " + String.join(",\n  ", properties) + "\n]}\n");
    assertThat(IN_JAR).as("copy %s over it", FRESH).hasSameTextualContentAs(FRESH);
  }

  private static String typeOf(SettingDescription setting) {
    if (LISTS.contains(setting.name())) {
      return "java.util.List<java.lang.String>";
    }
    return String.valueOf(setting.byDefault()).matches("true|false")
        ? "java.lang.Boolean"
        : "java.lang.String";
  }

  private static String property(String name, String type, String help, String byDefault) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", "sluice." + name);
    fields.put("type", type);
    fields.put("description", help + ".");
    if (byDefault != null) {
      fields.put("defaultValue", type.endsWith("Boolean") ? Boolean.valueOf(byDefault) : byDefault);
    }
    return JsonMapper.shared().writeValueAsString(fields);
  }
}
