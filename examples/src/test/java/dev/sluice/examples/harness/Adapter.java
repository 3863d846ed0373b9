package dev.sluice.examples.harness;

import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.EventStream;
import dev.sluice.jaxrs.RateLimitFeature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/// The two ways to have Sluice in a WAR.
public enum Adapter {
  FILTER,
  /// On Jersey's servlet, and on the system's clock.
  FEATURE;

  /// Adds Sluice and the test application behind what the WAR already has.
  public Path install(War war, String... lines) throws IOException {
    Map<String, String> settings = Deploying.settings(lines);
    if (this == FILTER) {
      return war.sluice("limit", settings).servlets().unpacked();
    }
    Map<String, String> properties = new HashMap<>();
    settings.forEach((name, value) -> properties.put("sluice." + name, value));
    properties.put(
        "jersey.config.server.provider.classnames",
        String.join(
            ",",
            RateLimitFeature.class.getName(),
            AnyPath.class.getName(),
            EventStream.class.getName()));
    return war.library(RateLimitFeature.class)
        .servlet("org.glassfish.jersey.servlet.ServletContainer", properties, "/*")
        .unpacked();
  }
}
