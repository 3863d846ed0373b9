package dev.sluice.examples.quarkus;

import static java.util.stream.Collectors.joining;

import dev.sluice.redis.testing.Await;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The packaged application, in a process of its own on loopback.
final class App implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("Listening on: http://[^:]+:(\\d+)");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path log = Files.createTempFile(Path.of("target"), "quarkus", ".log");
  private final Process process;
  final int port;

  /// Starts with more properties, each written `name=value`, or throws the log of why it could not.
  App(String... properties) throws IOException, InterruptedException {
    this(List.of("-jar", "target/quarkus-app/quarkus-run.jar"), properties);
  }

  /// Starts the build that has [OwnFeature], with some jars ahead of its own.
  static App withOwnFeature(List<String> jars, String... properties)
      throws IOException, InterruptedException {
    String classPath =
        Stream.concat(jars.stream(), Stream.of("target/own-feature-runner.jar"))
            .collect(joining(File.pathSeparator));
    return new App(
        List.of(
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-cp",
            classPath,
            "io.quarkus.runner.GeneratedMain"),
        properties);
  }

  private App(List<String> program, String... properties) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1", "-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0"));
    Stream.of(properties).forEach(property -> command.add("-D" + property));
    command.addAll(program);
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    for (int i = 0; i < 1200 && !LISTENING.matcher(log()).find(); i++) {
      if (process.waitFor(50, TimeUnit.MILLISECONDS)) {
        break;
      }
    }
    Matcher listening = LISTENING.matcher(log());
    if (!listening.find()) {
      close();
      throw new IllegalStateException(log());
    }
    port = Integer.parseInt(listening.group(1));
  }

  String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  HttpRequest.Builder request(String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .timeout(Duration.ofSeconds(20));
    return headers.length == 0 ? request : request.headers(headers);
  }

  CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path, String... headers) {
    return send(request(path, headers)).join();
  }

  List<Integer> statuses(int times, String path, String... headers) {
    return Stream.generate(() -> get(path, headers).statusCode()).limit(times).toList();
  }

  List<Integer> statusesOf(String... paths) {
    return Stream.of(paths).map(path -> get(path).statusCode()).toList();
  }

  void awaitAnswer(String path, Object expected) {
    Await.until(path + " is " + expected, () -> get(path).body().equals(expected.toString()));
  }

  @Override
  public void close() {
    client.shutdownNow();
    process.destroy();
    process
        .onExit()
        .orTimeout(30, TimeUnit.SECONDS)
        .exceptionally(_ -> process.destroyForcibly())
        .join();
  }
}
