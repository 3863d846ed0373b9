package dev.sluice.examples.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An application that is being served on loopback. */
public record Running(int port, String contextPath, AutoCloseable server) implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A request with some headers, given as names and values. Its path is sent as it is written. */
  public RequestSpecification with(String... headers) {
    RequestSpecification request =
        RestAssured.given()
            .baseUri("http://127.0.0.1")
            .port(port)
            .basePath(contextPath)
            .urlEncodingEnabled(false);
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    return request;
  }

  public Response get(String path, String... headers) {
    return with(headers).get(path);
  }

  public int status(String path, String... headers) {
    return get(path, headers).statusCode();
  }

  /** The statuses of the same request sent several times, one after another. */
  public List<Integer> statuses(int times, String path, String... headers) {
    return IntStream.range(0, times).mapToObj(i -> status(path, headers)).toList();
  }

  public HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + contextPath + path))
        .timeout(Duration.ofSeconds(30));
  }

  /** Sends a request, and does not wait for the answer. */
  public CompletableFuture<HttpResponse<String>> send(String path) {
    return CLIENT.sendAsync(request(path).build(), HttpResponse.BodyHandlers.ofString());
  }

  /** Sends requests all at once, and returns their statuses. */
  public static List<Integer> inParallel(int count, IntFunction<HttpRequest.Builder> request) {
    List<CompletableFuture<HttpResponse<Void>>> sent =
        IntStream.range(0, count)
            .mapToObj(i ->
                CLIENT.sendAsync(request.apply(i).build(), HttpResponse.BodyHandlers.discarding()))
            .toList();
    return sent.stream().map(response -> response.join().statusCode()).toList();
  }

  /**
   * Sends a request's lines byte for byte, which a client library would tidy. Returns the status.
   */
  public int raw(String method, String path, String... headerLines) throws IOException {
    try (Socket socket = open(method, path, headerLines)) {
      int status = statusOf(socket);
      socket.getInputStream().readAllBytes();
      return status;
    }
  }

  /** Reads an answer as far as its status. */
  public static int statusOf(Socket socket) throws IOException {
    return Integer.parseInt(
        new String(socket.getInputStream().readNBytes(12), ISO_8859_1).substring(9));
  }

  /** Sends a request's lines, and leaves the connection to the caller. */
  public Socket open(String method, String path, String... headerLines) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    String head =
        method + " " + contextPath + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
    String lines =
        Arrays.stream(headerLines).map(line -> line + "\r\n").collect(Collectors.joining());
    socket.getOutputStream().write((head + lines + "\r\n").getBytes(ISO_8859_1));
    return socket;
  }

  @Override
  public void close() throws Exception {
    server.close();
  }
}
