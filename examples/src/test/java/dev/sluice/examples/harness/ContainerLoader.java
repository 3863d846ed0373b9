package dev.sluice.examples.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * The tests' class path, as a WAR's parent: Sluice's stores, listeners and initializers are found
 * only if the WAR has them.
 */
public final class ContainerLoader extends ClassLoader {
  public ContainerLoader() {
    super(ContainerLoader.class.getClassLoader());
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> visible = new ArrayList<>();
    for (URL url : Collections.list(super.getResources(name))) {
      if (!name.startsWith("META-INF/services/") || !namesSluice(url)) {
        visible.add(url);
      }
    }
    return Collections.enumeration(visible);
  }

  private static boolean namesSluice(URL services) throws IOException {
    try (InputStream in = services.openStream()) {
      return new String(in.readAllBytes(), UTF_8).contains("dev.sluice.");
    }
  }
}
