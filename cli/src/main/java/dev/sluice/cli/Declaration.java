package dev.sluice.cli;

import dev.sluice.spi.Deployment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A filter as a file declares it, away from its application.
///
/// @param root the folder that holds `WEB-INF`
/// @param urlPatterns of its mappings; null if one is to a servlet's name
record Declaration(
    String name,
    Map<String, String> settings,
    Path root,
    @Nullable List<String> urlPatterns,
    Warnings logger,
    boolean seesContainerLogins)
    implements Deployment {

  /// The filters of a web.xml, or the one that reads a properties file.
  static List<Declaration> in(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new IllegalArgumentException(file + ": no such file");
    }
    return file.toString().endsWith(".xml")
        ? WebXml.filtersIn(file)
        : List.of(automatic(Map.of("config", file.toString()), Path.of(".")));
  }

  /// The filter that Sluice registers itself.
  static Declaration automatic(Map<String, String> settings, Path root) {
    return new Declaration("sluice", settings, root, List.of("/*"), new Warnings(), false);
  }

  Declaration asValve() {
    return new Declaration(name, settings, root, urlPatterns, logger, true);
  }

  /// Whether the container passes a request for a path to the filter.
  boolean isMappedTo(String path) {
    if (urlPatterns == null) {
      throw new IllegalArgumentException(
          "Filter " + name + " is mapped to a servlet by name, so its paths are not known here.");
    }
    for (int i = 0; i < urlPatterns.size(); i++) {
      if (matches(urlPatterns.get(i), path)) {
        return true;
      }
    }
    return false;
  }

  private static boolean matches(String pattern, String path) {
    if (pattern.equals("/*") || pattern.equals("*")) {
      return true;
    } else if (pattern.endsWith("/*")) {
      return (path + "/").startsWith(pattern.substring(0, pattern.length() - 1));
    }
    return pattern.startsWith("*.")
        ? path.endsWith(pattern.substring(1))
        : path.equals(pattern.isEmpty() ? "/" : pattern);
  }

  @Override
  public String originOf(String setting) {
    return "init-param of filter " + name;
  }

  @Override
  public String folder() {
    return root.toString();
  }

  @Override
  public boolean hasClasses() {
    return false;
  }

  /// For `classpath:`, the resources of an unpacked WAR or of a Maven or Gradle project.
  @Override
  public ClassLoader classLoader() {
    List<URL> folders = new ArrayList<>();
    try {
      for (String folder : List.of("WEB-INF/classes", "../resources")) {
        folders.add(root.resolve(folder).normalize().toUri().toURL());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new URLClassLoader(folders.toArray(URL[]::new), null);
  }
}
