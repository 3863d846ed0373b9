package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Decision;
import dev.sluice.RateLimiter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Sends requests to a real nginx, and then to Sluice at the moments that nginx logged.
@Tag("slow")
class NginxDelayTest {
  private static final Path NGINX = Path.of("/usr/sbin/nginx");
  private static final int REQUESTS = 40;

  /// A request as nginx saw it, in milliseconds. Its number orders those that came together.
  private record Logged(long arrival, long took, String verdict, long number) {
    static Logged parse(String line) {
      String[] fields = line.replace(".", "").split(" ", -1);
      long took = Long.parseLong(fields[1]);
      return new Logged(
          Long.parseLong(fields[0]) - took, took, fields[2], Long.parseLong(fields[3]));
    }
  }

  @TempDir Path folder;

  // nginx leaves the request being served out of both numbers, so each of Sluice's is one more.
  @ParameterizedTest
  @CsvSource({
    "burst=7 delay=3, 5/s burst 8 delay 4",
    "burst=7, 5/s burst 8 delay 1",
    "burst=7 nodelay, 5/s burst 8"
  })
  void theSameRequestsGetTheSameAnswers(String nginxLimit, String limit) throws Exception {
    assumeTrue(Files.isExecutable(NGINX), "nginx is not installed");
    List<Logged> log = askNginx(nginxLimit);
    assertThat(log).hasSize(REQUESTS).extracting(Logged::verdict).contains("PASSED", "REJECTED");

    AtomicLong nanos = new AtomicLong();
    RateLimiter limiter = RateLimiter.builder().limit(limit).clock(nanos::get).build();
    for (Logged request : log) {
      nanos.set(request.arrival * 1_000_000);
      Decision decision = limiter.tryAcquire();
      String passed = decision.delay().isZero() ? "PASSED" : "DELAYED";
      assertThat(decision.allowed() ? passed : "REJECTED")
          .as("%s", request)
          .isEqualTo(request.verdict);
      // Half of the 200 ms between turns.
      assertThat(decision.delay().toMillis())
          .as("%s", request)
          .isCloseTo(request.took, within(100L));
    }
  }

  private List<Logged> askNginx(String limit) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
      port = free.getLocalPort();
    }
    Process nginx = start(port, limit);
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      while (!Files.exists(folder.resolve("pid"))) {
        assertThat(nginx.isAlive()).as(Files.readString(folder.resolve("output"))).isTrue();
        Thread.sleep(10);
      }
      HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
      List<CompletableFuture<?>> answers = new ArrayList<>();
      for (int i = 0; i < REQUESTS; i++) {
        answers.add(client.sendAsync(request, BodyHandlers.discarding()));
        Thread.sleep(i == REQUESTS / 2 ? 1_100 : 30);
      }
      answers.forEach(CompletableFuture::join);
    } finally {
      nginx.destroy();
      nginx.waitFor();
    }
    return Files.readAllLines(folder.resolve("log")).stream()
        .map(Logged::parse)
        .sorted(Comparator.comparingLong(Logged::arrival).thenComparingLong(Logged::number))
        .toList();
  }

  private Process start(int port, String limit) throws IOException {
    String settings =
        """
        daemon off; master_process off; pid pid; events {}
        http {
          client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
          uwsgi_temp_path tmp; scgi_temp_path tmp;
          log_format plain '$msec $request_time $limit_req_status $connection';
          access_log log plain;
          keepalive_timeout 0;
          limit_req_zone $server_port zone=all:1m rate=5r/s;
          server { listen 127.0.0.1:%d; location / { limit_req zone=all %s; empty_gif; } }
        }
        """
            .formatted(port, limit);
    Path file = Files.writeString(folder.resolve("nginx.conf"), settings);
    return new ProcessBuilder(
            NGINX.toString(), "-p", folder.toString(), "-c", file.toString(), "-e", "stderr")
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("output").toFile())
        .start();
  }
}
