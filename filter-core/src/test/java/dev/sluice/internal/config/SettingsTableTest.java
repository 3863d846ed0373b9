package dev.sluice.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.HeaderStyle;
import dev.sluice.OnStoreFailure;
import dev.sluice.RateLimitConfig;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the manual and the builder to the table of settings. */
class SettingsTableTest {
  @Test
  void theManualHasARowForEachSettingWithItsDefault() throws IOException {
    Map<String, String> rows = new HashMap<>();
    Pattern.compile("(?m)^\\| `([a-z0-9.-]+)` \\| ([^|]*) \\|")
        .matcher(Files.readString(Path.of("../docs/settings.md")))
        .results()
        .forEach(row -> rows.put(row.group(1), row.group(2)));
    assertThat(rows.keySet()).containsExactlyInAnyOrderElementsOf(Settings.names(_ -> true));
    for (SettingSpec<?> spec : Settings.all()) {
      if (spec.byDefault() != null) {
        assertThat(rows.get(spec.name())).as(spec.name()).isEqualTo("`" + spec.byDefault() + "`");
      }
    }
  }

  @Test
  void everySettingHasATypedBuilderMethod() {
    RateLimitConfig.Builder builder = RateLimitConfig.builder();
    callSetters(builder);
    builder.rule(SettingsTableTest::callSetters);
    RateLimitConfig config = builder.build();
    Set<String> names = new HashSet<>(config.settings().keySet());
    names.addAll(config.functions().keySet());
    assertThat(names).containsExactlyInAnyOrderElementsOf(Settings.names(_ -> true));
  }

  @Test
  void theBuilderMakesTheSameRuleAsTheFile() {
    RateLimitConfig code =
        RateLimitConfig.builder()
            .zone(ZoneId.of("Asia/Tokyo"))
            .maxMemory(1 << 20)
            .resetFormat(RateLimitConfig.ResetFormat.SECONDS)
            .storeTimeout(Duration.ofSeconds(2))
            .rule(
                "a",
                rule ->
                    rule.limit("5/60s, 9/calendar-day")
                        .path("/a", "/b")
                        .methods("GET")
                        .key("header:k + ip")
                        .lockout(Duration.ofMinutes(30))
                        .refund("5xx", "304")
                        .headers(HeaderStyle.IETF_10)
                        .dryRun(true)
                        .onStoreFailure(OnStoreFailure.DENY)
                        .when("host is a")
                        .exempt("10.0.0.0/8"))
            .build();
    String file =
        """
        zone = Asia/Tokyo
        rule.a.limit = 5/min, 9/calendar-day
        rule.a.path = /a, /b
        rule.a.methods = get
        rule.a.key = header:K+ip
        rule.a.lockout = 1800s
        rule.a.refund = 304, 5XX
        rule.a.headers = ietf-10
        rule.a.mode = dry-run
        rule.a.on-store-failure = deny
        rule.a.when = host is A
        rule.a.exempt = 10.0.0.0/8
        """;
    assertThat(new Sources(Configurations.deployment(Map.of()), code).read(new byte[0]).rules)
        .isEqualTo(Configurations.ofFile(file).rules);
  }

  private static void callSetters(Object builder) {
    for (Method method : builder.getClass().getMethods()) {
      Object sample =
          method.getParameterCount() == 1 ? sampleOf(method.getParameterTypes()[0]) : null;
      try {
        if (sample != null && method.getReturnType() == builder.getClass()) {
          method.invoke(builder, sample);
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(method.toString(), e);
      }
    }
  }

  private static Object sampleOf(Class<?> type) {
    if (type.isArray()) {
      return Array.newInstance(type.componentType(), 0);
    }
    return type.isEnum()
        ? type.getEnumConstants()[0]
        : Map.of(
                String.class,
                "x",
                int.class,
                1,
                long.class,
                1L,
                boolean.class,
                true,
                Duration.class,
                Duration.ofSeconds(1),
                ZoneId.class,
                ZoneOffset.UTC)
            .get(type);
  }
}
