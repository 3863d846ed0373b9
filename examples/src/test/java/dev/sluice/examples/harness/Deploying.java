package dev.sluice.examples.harness;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test that deploys one application, which is stopped afterwards. */
public abstract class Deploying {
  protected Running app;

  public final Running app() {
    return app;
  }

  /** Reads settings written "name = value". */
  public static Map<String, String> settings(String... lines) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String line : lines) {
      String[] halves = line.split(" = ", 2);
      settings.put(halves[0], halves[1]);
    }
    return settings;
  }

  @BeforeEach
  final void resetProbe() {
    Probe.reset();
  }

  @AfterEach
  final void stopApplication() throws Exception {
    Probe.release();
    if (app != null) {
      app.close();
    }
  }
}
