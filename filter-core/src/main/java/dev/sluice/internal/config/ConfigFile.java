package dev.sluice.internal.config;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.rule.Paths;
import dev.sluice.spi.Deployment;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A properties file.
 *
 * @param name as it was written
 * @param url where to read it, each time afresh, so that a swapped link is followed
 */
public record ConfigFile(String name, URL url) {
  private static final String IN_WEB_INF = "/WEB-INF/sluice.properties";

  private static final String CLASSPATH = "classpath:";
  private static final String ON_CLASS_PATH = CLASSPATH + "sluice.properties";
  private static final int MAX_BYTES = 4 << 20;

  /** The file that is read when there are no settings at all. */
  static Optional<ConfigFile> byDefault(Deployment deployment) {
    return deployment.hasAnnotations() ? find(ON_CLASS_PATH, deployment) : usual(deployment);
  }

  /** A file in a usual place, which its writer may expect to be read. */
  public static Optional<ConfigFile> usual(Deployment deployment) {
    return find(IN_WEB_INF, deployment).or(() -> find(ON_CLASS_PATH, deployment));
  }

  /** The file that a {@code config} setting names. */
  static ConfigFile named(String name, Section section) {
    return find(name, section.deployment)
        .orElseThrow(() ->
            new IllegalArgumentException(
                "no such file; write a path, classpath:name or /WEB-INF/name"));
  }

  private static Optional<ConfigFile> find(String name, Deployment deployment) {
    Optional<URL> url;
    if (name.regionMatches(true, 0, CLASSPATH, 0, CLASSPATH.length())) {
      String resource = name.substring(CLASSPATH.length()).strip().replaceFirst("^/", "");
      url = Optional.ofNullable(deployment.classLoader().getResource(resource));
    } else if (name.startsWith("/WEB-INF/") || name.startsWith("WEB-INF/")) {
      url = inWebApp(Paths.tidy(name), deployment);
    } else {
      url = onDisk(Path.of(name.replaceFirst("^file:(//)?", "")));
    }
    return url.map(found -> new ConfigFile(name, found));
  }

  /**
   * Finds a file of a web application: in its folder if it has one, so that a link is followed anew
   * on each reload, or else through the container.
   */
  private static Optional<URL> inWebApp(String path, Deployment deployment) {
    String folder = deployment.folder();
    try {
      Optional<URL> unpacked = folder == null ? Optional.empty() : onDisk(Path.of(folder, path));
      return unpacked.isPresent() ? unpacked : Optional.ofNullable(deployment.resource(path));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The URL of a file, if it exists. Links in its path are left unresolved. */
  private static Optional<URL> onDisk(Path path) {
    try {
      return Files.isRegularFile(path) ? Optional.of(path.toUri().toURL()) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the file can change while the application runs. */
  public boolean isOnDisk() {
    return url.getProtocol().equals("file");
  }

  /**
   * Returns the file's bytes.
   *
   * @throws ConfigurationException if they cannot be had
   */
  @SuppressWarnings("deprecation") // A URL of a path with a space is no URI.
  public byte[] read() {
    try {
      // Tomcat's own URL of a file on the class path gives a cached copy for five seconds.
      URLConnection connection = (isOnDisk() ? new URL(url.toString()) : url).openConnection();
      // A cached connection to a jar would hold the file open after an undeploy.
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
          throw new ConfigurationException(List.of(name + ": the file is larger than 4 MB"));
        }
        return bytes;
      }
    } catch (IOException e) {
      throw new ConfigurationException(
          List.of(name + ": the file cannot be read: " + e.getMessage()));
    }
  }
}
