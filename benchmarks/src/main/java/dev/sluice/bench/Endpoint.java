package dev.sluice.bench;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/**
 * A variant on a running server. It gives a figure only if it did the work that it stands for.
 *
 * @param headers the limit headers that it writes, first the one with the remaining allowance
 */
record Endpoint(Variant variant, URI uri, List<String> headers) {
  static Endpoint on(int port, Variant variant) throws IOException {
    return on(
        port, variant, List.of(LimitHeaders.REMAINING, LimitHeaders.LIMIT, LimitHeaders.RESET));
  }

  static Endpoint on(int port, Variant variant, List<String> headers) throws IOException {
    URI uri = URI.create("http://%s:%d%s/empty".formatted(Container.HOST, port, variant.path()));
    Endpoint endpoint = new Endpoint(variant, uri, headers);
    // This uses up the one request that the refusing variant allows.
    endpoint.probe(200);
    return endpoint;
  }

  double requestsPerSecond(int seconds) throws IOException, InterruptedException {
    long start = System.nanoTime();
    long before = probe(variant.status());
    Wrk run = Wrk.run(uri, seconds);
    long charged = before - probe(variant.status());
    long refilled = Duration.ofNanos(System.nanoTime() - start).toSeconds() + 1;
    check(run.failures() == (variant.status() == 200 ? 0 : run.requests()), "statuses in " + run);
    check(
        !variant.counts() || charged + refilled >= run.requests(), charged + " charged in " + run);
    return run.perSecond();
  }

  /** Checks one answer's status and headers, and returns its remaining allowance. */
  private long probe(int status) throws IOException {
    HttpURLConnection answer = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    answer.setReadTimeout(30_000);
    try {
      check(answer.getResponseCode() == status, "status " + answer.getResponseCode());
      for (String name : headers) {
        boolean present = answer.getHeaderFieldLong(name, -1) >= 0;
        check(present == (variant != Variant.BARE), "headers " + answer.getHeaderFields());
      }
      check(status == 200 || answer.getHeaderField("Retry-After") != null, "no Retry-After");
      return answer.getHeaderFieldLong(headers.getFirst(), 0);
    } finally {
      answer.disconnect();
    }
  }

  private void check(boolean holds, String found) {
    if (!holds) {
      throw new IllegalStateException("%s is set up wrongly: %s".formatted(this, found));
    }
  }
}
