package dev.sluice.examples.harness;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;

/**
 * The tests' class path, as a WAR's parent: a store or listener is found only if the WAR has it.
 */
public final class ContainerLoader extends ClassLoader {
  public ContainerLoader() {
    super(ContainerLoader.class.getClassLoader());
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return name.startsWith("META-INF/services/dev.sluice.")
        ? Collections.emptyEnumeration()
        : super.getResources(name);
  }
}
