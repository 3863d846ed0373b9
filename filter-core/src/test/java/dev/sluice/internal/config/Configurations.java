package dev.sluice.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.RateLimitConfig;
import dev.sluice.spi.Deployment;
import java.util.HashMap;
import java.util.Map;

/** Reads configurations in tests. */
public final class Configurations {
  private Configurations() {}

  /** A filter named "filter" in the application /test, whose adapters share its attributes. */
  public record TestDeployment(
      Map<String, String> settings, Map<String, Object> attributes, ClassLoader classLoader)
      implements Deployment {
    @Override
    public String name() {
      return "filter";
    }

    @Override
    public String application() {
      return "/test";
    }

    @Override
    public String originOf(String setting) {
      return "init-param";
    }

    @Override
    public Object attribute(String name) {
      return attributes.get(name);
    }

    @Override
    public void setAttribute(String name, Object value) {
      attributes.put(name, value);
    }
  }

  public static Deployment deployment(Map<String, String> inline) {
    return deployment(inline, new HashMap<>());
  }

  public static Deployment deployment(Map<String, String> inline, Map<String, Object> attributes) {
    return new TestDeployment(inline, attributes, Configurations.class.getClassLoader());
  }

  /** Reads bytes as if they were the configuration file. */
  public static Configuration ofFile(byte[] bytes) {
    return new Sources(
            deployment(Map.of("config", "classpath:limits.properties")),
            RateLimitConfig.builder().build())
        .read(bytes);
  }

  public static Configuration ofFile(String text) {
    return ofFile(text.getBytes(UTF_8));
  }
}
