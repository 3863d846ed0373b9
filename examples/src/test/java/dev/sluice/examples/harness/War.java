package dev.sluice.examples.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimiter;
import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a real WAR: a web.xml, the test application's classes, and Sluice's jars. */
public final class War {
  private static final Path WORK = Path.of("target", "wars");
  private static final String APP = "dev.sluice.examples.app.";

  private final Path folder;
  private final StringBuilder webXml = new StringBuilder();

  public War() throws IOException {
    this(newFolder());
    library(RateLimiter.class).library(RateLimitFilter.class);
    classes("target/test-classes", "dev/sluice/examples/app");
    classes("target/classes", "dev/sluice/examples/recipes");
    Files.delete(folder.resolve("WEB-INF/classes/dev/sluice/examples/recipes/SpringBootApp.class"));
  }

  private War(Path folder) {
    this.folder = folder;
  }

  /**
   * A WAR that takes Sluice and the application from the container's class path. Nothing is loaded
   * anew, so it starts several times as fast.
   */
  public static War withoutClasses() throws IOException {
    return new War(newFolder());
  }

  private static Path newFolder() throws IOException {
    return Files.createTempDirectory(Files.createDirectories(WORK), "app").toAbsolutePath();
  }

  /** Adds the jar that holds a class. */
  public War library(Class<?> member) throws IOException {
    String source = member.getProtectionDomain().getCodeSource().getLocation().toString();
    return library(Path.of(URI.create(source)), member.getName() + ".jar");
  }

  public War library(Path jar) throws IOException {
    return library(jar, jar.getFileName().toString());
  }

  private War library(Path source, String name) throws IOException {
    Path jar = Files.createDirectories(folder.resolve("WEB-INF/lib")).resolve(name);
    if (Files.isDirectory(source)) {
      zip(source, jar);
    } else {
      Files.copy(source, jar);
    }
    return this;
  }

  /** Adds the classes of one package. */
  public War classes(String root, String packagePath) throws IOException {
    Path target = Files.createDirectories(folder.resolve("WEB-INF/classes").resolve(packagePath));
    try (Stream<Path> files = Files.list(Path.of(root, packagePath))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, target.resolve(file.getFileName()));
      }
    }
    return this;
  }

  public War file(String path, String content) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), content);
    return this;
  }

  public War xml(String elements) {
    webXml.append(elements).append('\n');
    return this;
  }

  /** Declares a filter, and maps it to every path for some kinds of dispatch, or for requests. */
  public War filter(
      String name, String className, Map<String, String> settings, DispatcherType... dispatches) {
    String kinds =
        Arrays.stream(dispatches)
            .map(kind -> "<dispatcher>" + kind + "</dispatcher>")
            .collect(Collectors.joining());
    return mappedFilter(name, className, settings, "<url-pattern>/*</url-pattern>" + kinds);
  }

  private War mappedFilter(
      String name, String className, Map<String, String> settings, String mapping) {
    xml(
        "<filter><filter-name>"
            + name
            + "</filter-name><filter-class>"
            + className
            + "</filter-class><async-supported>true</async-supported>"
            + initParams(settings)
            + "</filter>");
    return xml(
        "<filter-mapping><filter-name>" + name + "</filter-name>" + mapping + "</filter-mapping>");
  }

  /** Declares Sluice's filter, on the test's clock. */
  public War sluice(String name, Map<String, String> settings, DispatcherType... dispatches) {
    return filter(name, APP + "ClockedFilter", settings, dispatches);
  }

  public War authentication() {
    return filter("authentication", APP + "AuthenticationFilter", Map.of());
  }

  /** Maps the authentication to the test servlet's name, in place of a path. */
  public War authenticationByServletName() {
    return mappedFilter(
        "authentication",
        APP + "AuthenticationFilter",
        Map.of(),
        "<servlet-name>" + APP + "TestServlet</servlet-name>");
  }

  public War errorPage() {
    return xml("<error-page><location>/error</location></error-page>");
  }

  public War servlet(String className, Map<String, String> settings, String... patterns) {
    String name = "<servlet-name>" + className + "</servlet-name>";
    xml(
        "<servlet>"
            + name
            + "<servlet-class>"
            + className
            + "</servlet-class>"
            + initParams(settings)
            + "<load-on-startup>1</load-on-startup><async-supported>true</async-supported></servlet>");
    for (String pattern : patterns) {
      xml(
          "<servlet-mapping>"
              + name
              + "<url-pattern>"
              + pattern
              + "</url-pattern></servlet-mapping>");
    }
    return this;
  }

  /** Declares the servlets of the test application. */
  public War servlets() {
    return servlet(APP + "TestServlet", Map.of(), "/")
        .servlet(
            "dev.sluice.examples.recipes.LoginServlet",
            Map.of(),
            "/recipe/login",
            "/recipe/api/login")
        .servlet("dev.sluice.examples.recipes.UnlockServlet", Map.of(), "/recipe/unlock");
  }

  /** Returns the application as a folder. */
  public Path unpacked() throws IOException {
    file(
        "WEB-INF/web.xml",
        "<web-app xmlns=\"https://jakarta.ee/xml/ns/jakartaee\" version=\"6.0\">\n"
            + webXml
            + "</web-app>\n");
    return folder;
  }

  /** Returns the application as a .war file. */
  public Path packed() throws IOException {
    Path war = Path.of(unpacked() + ".war");
    zip(folder, war);
    return war;
  }

  private static String initParams(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(s ->
            "<init-param><param-name>"
                + s.getKey()
                + "</param-name><param-value><![CDATA["
                + s.getValue()
                + "]]></param-value></init-param>")
        .collect(Collectors.joining());
  }

  private static void zip(Path folder, Path archive) {
    ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(
            jar.run(
                System.out, System.err, "-c0f", archive.toString(), "-C", folder.toString(), "."))
        .isZero();
  }
}
