package dev.sluice.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.ServletWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/// An application on a real port of the loopback interface.
record Served(ConfigurableApplicationContext context) implements AutoCloseable {
  enum Server {
    TOMCAT,
    JETTY
  }

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Served start(Server server, Class<?> application, String... arguments) {
    SpringApplication spring = new SpringApplication(application);
    Class<? extends ServletWebServerFactory> factory =
        server == Server.TOMCAT
            ? TomcatServletWebServerFactory.class
            : JettyServletWebServerFactory.class;
    spring.addInitializers((GenericApplicationContext beans) -> beans.registerBean(factory));
    return new Served(spring.run(arguments));
  }

  static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /// Headers are given as names and values.
  HttpResponse<String> send(String method, String path, String body, String... headers) {
    String port = context.getEnvironment().getProperty("local.server.port");
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, BodyPublishers.ofString(body));
    try {
      return CLIENT.send(
          (headers.length == 0 ? request : request.headers(headers)).build(),
          BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  HttpResponse<String> get(String path, String... headers) {
    return send("GET", path, "", headers);
  }

  List<Integer> statuses(int times, String path, String... headers) {
    return IntStream.range(0, times).mapToObj(_ -> get(path, headers).statusCode()).toList();
  }

  @Override
  public void close() {
    context.close();
  }
}
