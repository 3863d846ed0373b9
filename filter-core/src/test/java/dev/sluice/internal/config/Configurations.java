package dev.sluice.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.RateLimitConfig;
import java.util.Map;
import java.util.Optional;

/** Reads configurations in tests. */
public final class Configurations {
  private Configurations() {}

  public static Host host(Map<String, String> inline) {
    return new Host(
        "/test",
        "filter",
        "init-param",
        inline,
        Configurations.class.getClassLoader(),
        path -> Optional.empty(),
        false);
  }

  /** Reads bytes as if they were the configuration file. */
  public static Configuration ofFile(byte[] bytes) {
    return new Sources(
            host(Map.of("config", "classpath:limits.properties")),
            RateLimitConfig.builder().build())
        .read(bytes);
  }

  public static Configuration ofFile(String text) {
    return ofFile(text.getBytes(UTF_8));
  }
}
