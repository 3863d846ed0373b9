package dev.sluice.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

class SluicePropertiesTest {
  /// Each YAML document overrides those before it, and the variables override them all.
  private static SluiceProperties read(Map<String, Object> variables, String yaml)
      throws IOException {
    MockEnvironment environment = new MockEnvironment();
    new YamlPropertySourceLoader()
        .load("yaml", new ByteArrayResource(yaml.getBytes(UTF_8)))
        .forEach(environment.getPropertySources()::addFirst);
    environment
        .getPropertySources()
        .addFirst(new SystemEnvironmentPropertySource("variables", variables));
    return new SluiceProperties(environment);
  }

  @Test
  void aLaterSourceReplacesAWholeListHoweverItSpellsTheName() throws IOException {
    String yaml =
        """
        sluice:
          enabled: true
          trusted-proxies: [10.0.0.1, 10.0.0.2, 10.0.0.3]
          rule:
            "[api]": {path: [/a, /b], limit: 0}
        ---
        sluice.trustedProxies: [10.0.0.9]
        """;
    assertThat(read(Map.of(), yaml).values())
        .containsOnly(
            entry("sluice.trustedProxies", "10.0.0.9"),
            entry("sluice.rule.api.path", "/a, /b"),
            entry("sluice.rule.api.limit", "0"));
  }

  @Test
  void aVariableOverridesTheFilesRule() throws IOException {
    var properties =
        read(
            Map.of("SLUICE_RULE_PAIDAPI_LIMIT", "9/s", "SLUICE_HOME", "/opt"),
            "sluice.rule.paid-api.limit: 1/s");
    assertThat(properties.values()).containsOnly(entry("sluice.rule.paid-api.limit", "9/s"));
    assertThat(properties.originOf("sluice.rule.paid-api.limit"))
        .isEqualTo("environment variable SLUICE_RULE_PAIDAPI_LIMIT");
  }

  @ParameterizedTest
  @CsvSource({
    "SLUICE_RULE_API_LIMIT, sluice.rule.api.limit",
    "SLUICE_RULE_PAID_API_FINAL_COST, sluice.rule.paid-api.final-cost",
    "SLUICE_RULE_API_LIMIT_PRO, sluice.rule.api.limit.pro",
    "SLUICE_RULE_API_LIMIT_FROM, sluice.rule.api.limit-from",
    "SLUICE_RULE_RATE_LIMIT_LIMIT, sluice.rule.rate-limit.limit",
    "SLUICE_RULE_API_PATH_1, sluice.rule.api.path[1]",
    "SLUICE_RULE_API_LIMT, sluice.rule.api.limt",
    "SLUICE_TRUSTED_PROXIES, sluice.trusted-proxies",
    "SLUICE_TRUSTEDPROXIES, sluice.trusted-proxies",
    "SLUICE_IPV6_PREFIX, sluice.ipv6-prefix",
    "SLUICE_STORE_NAMESPACE, sluice.store.namespace",
    "SLUICE_REFUSAL_CONTENT_TYPE, sluice.refusal.content-type",
    "SLUICE_SERVICE_HOST,",
    "SLUICE_PORT_8080_TCP,",
    "SLUICE_,"
  })
  void aVariableIsTheSettingThatItSpells(String variable, String property) {
    assertThat(new VariableNames(List.of()).propertyOf(variable)).isEqualTo(property);
  }

  @Test
  void aListOfConditionsIsRefused() {
    assertThatThrownBy(
            () -> read(Map.of(), "sluice.rule.a.when: [method is GET, 'header:X-Debug']"))
        .hasMessageContainingAll("line 1", "join its conditions with and or with or");
  }
}
