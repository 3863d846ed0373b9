package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.RateLimitConfig;
import dev.sluice.servlet.RateLimitFilter;
import dev.sluice.spi.Admission;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.jetty.ee10.servlets.DoSFilter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The whole of {@code doFilter}, from an address's text to the headers, over 10,000 clients. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class FilterBenchmark {
  /** A filter, and the one request and response that it is given again and again. */
  @State(Scope.Thread)
  public abstract static class Load {
    final byte[][] addresses = Inputs.addresses();
    final Fakes.FakeRequest request = new Fakes.FakeRequest();
    final Fakes.FakeResponse response = new Fakes.FakeResponse();
    Filter filter;
    int expectedStatus = 200;

    void start(Filter started, Map<String, String> settings) throws ServletException {
      // Start-up notices would come between the tables.
      Logger.getLogger("").setLevel(Level.SEVERE);
      filter = started;
      filter.init(Fakes.config(settings));
    }

    /** Starts Sluice, or else Bucket4j with a key. */
    void start(
        String limiter, Map<String, String> settings, Function<HttpServletRequest, String> key)
        throws ServletException {
      if (limiter.equals("sluice")) {
        start(
            new RateLimitFilter(RateLimitConfig.builder().limit(Limiters.BUCKET_LIMIT).build()),
            settings);
      } else {
        start(new Bucket4jFilter(Limiters.PLENTY, Duration.ofSeconds(1), key), Map.of());
      }
    }

    static String anyOf(byte[][] texts) {
      return new String(texts[ThreadLocalRandom.current().nextInt(texts.length)], ISO_8859_1);
    }

    Object send(String peer) throws IOException, ServletException {
      request.peer = peer;
      response.count = 0;
      response.status = 0;
      filter.doFilter(request, response, (in, out) -> ((HttpServletResponse) out).setStatus(200));
      request.attributes.remove(Admission.ATTRIBUTE);
      return response.written;
    }

    @TearDown
    public void stop() {
      filter.destroy();
      if (response.status != expectedStatus) {
        throw new IllegalStateException("the wrong path was timed: status " + response.status);
      }
    }
  }

  /** Keyed by the peer. "bucket4j-ungrouped" does less: each IPv6 address has its own allowance. */
  public static class Direct extends Load {
    @Param({"sluice", "sluice-window", "bucket4j", "bucket4j-ungrouped", "tomcat", "jetty"})
    public String limiter;

    @Setup
    public void setUp() throws ServletException {
      switch (limiter) {
        case "sluice-window" ->
            start(new RateLimitFilter(), Map.of("limit", Limiters.WINDOW_LIMIT));
        case "bucket4j-ungrouped" -> start(limiter, Map.of(), HttpServletRequest::getRemoteAddr);
        case "tomcat" ->
            start(
                new org.apache.catalina.filters.RateLimitFilter(),
                Map.of("bucketRequests", "1000000000", "exposeHeaders", "true"));
        case "jetty" ->
            start(new DoSFilter(), Map.of("maxRequestsPerSec", "2000", "delayMs", "-1"));
        default -> start(limiter, Map.of(), r -> Bucket4jFilter.network(r.getRemoteAddr()));
      }
    }
  }

  /** Keyed by the address that a trusted proxy forwards. */
  public static class Proxied extends Load {
    @Param({"sluice", "bucket4j"})
    public String limiter;

    @Setup
    public void setUp() throws ServletException {
      request.headerName = "X-Forwarded-For";
      start(
          limiter,
          Map.of("trusted-proxies", "10.0.0.0/8"),
          r -> Bucket4jFilter.network(Bucket4jFilter.forwarded(r)));
    }
  }

  /** Keyed by a header. */
  public static class Keyed extends Load {
    @Param({"sluice", "bucket4j"})
    public String limiter;

    @Param({"40", "2048"})
    public int bytes;

    byte[][] tokens;

    @Setup
    public void setUp() throws ServletException {
      tokens = Inputs.tokens(bytes);
      request.headerName = "X-Api-Key";
      start(limiter, Map.of("key", "header:X-Api-Key"), r -> r.getHeader("X-Api-Key"));
    }
  }

  /** Every client has used its allowance. */
  public static class Refused extends Load {
    @Param({"sluice", "bucket4j", "tomcat"})
    public String limiter;

    @Setup
    public void setUp() throws IOException, ServletException {
      expectedStatus = 429;
      if (limiter.equals("sluice")) {
        start(new RateLimitFilter(), Map.of("limit", "1/h burst 1"));
      } else if (limiter.equals("tomcat")) {
        start(
            new org.apache.catalina.filters.RateLimitFilter(),
            Map.of("bucketRequests", "1", "bucketDuration", "86400", "exposeHeaders", "true"));
      } else {
        start(
            new Bucket4jFilter(
                1, Duration.ofHours(1), r -> Bucket4jFilter.network(r.getRemoteAddr())),
            Map.of());
      }
      for (byte[] address : addresses) {
        send(new String(address, ISO_8859_1));
      }
    }
  }

  /** So many rules with distinct paths, of which one matches. */
  public static class Rules extends Load {
    @Param({"1", "10", "100", "1000"})
    public int rules;

    @Setup
    public void setUp() throws ServletException {
      Map<String, String> settings = new HashMap<>();
      for (int i = 0; i < rules; i++) {
        settings.put("rule.r" + i + ".path", "/api/service" + i + "/*");
        settings.put("rule.r" + i + ".limit", Limiters.BUCKET_LIMIT);
      }
      request.path = "/api/service" + rules / 2 + "/orders/17";
      start(new RateLimitFilter(), settings);
    }
  }

  /** So many exempt ranges, scattered among the clients but holding hardly any. */
  public static class Exempt extends Load {
    @Param({"1", "10000"})
    public int ranges;

    @Setup
    public void setUp() throws ServletException {
      start("sluice", Map.of("exempt", Inputs.ranges(ranges)), r -> "");
    }
  }

  /** An address rule, and a user's rule with plans, a bucket, a quota, costs and refunds. */
  public static class PaidApi extends Load {
    final byte[][] users = Inputs.tokens(12);

    @Setup
    public void setUp() throws ServletException {
      String limits = Limiters.BUCKET_LIMIT + ", 1000000000/calendar-month";
      request.path = "/api/orders";
      request.attributes.put("plan", "pro");
      start(
          new RateLimitFilter(),
          Map.of(
              "store",
              "memory",
              "rule.guard.path",
              "/api/*",
              "rule.guard.limit",
              Limiters.WINDOW_LIMIT,
              "rule.api.path",
              "/api/*",
              "rule.api.key",
              "user",
              "rule.api.limit",
              "5/s burst 20, 10000/calendar-month",
              "rule.api.plan",
              "attribute:plan",
              "rule.api.limit.pro",
              limits,
              "rule.api.cost",
              "1, /api/export:20",
              "rule.api.refund",
              "5xx"));
    }
  }

  @Benchmark
  public Object direct(Direct load) throws IOException, ServletException {
    return load.send(Load.anyOf(load.addresses));
  }

  @Benchmark
  public Object proxied(Proxied load) throws IOException, ServletException {
    load.request.headerValue = Load.anyOf(load.addresses);
    return load.send("10.0.0.7");
  }

  @Benchmark
  public Object keyed(Keyed load) throws IOException, ServletException {
    load.request.headerValue = Load.anyOf(load.tokens);
    // Through a gateway, since one public address may not bring so many keys.
    return load.send("10.0.0.7");
  }

  @Benchmark
  public Object refused(Refused load) throws IOException, ServletException {
    return load.send(Load.anyOf(load.addresses));
  }

  @Benchmark
  public Object rules(Rules load) throws IOException, ServletException {
    return load.send(Load.anyOf(load.addresses));
  }

  @Benchmark
  public Object exempt(Exempt load) throws IOException, ServletException {
    return load.send(Load.anyOf(load.addresses));
  }

  @Benchmark
  public Object paidApi(PaidApi load) throws IOException, ServletException {
    load.request.user = Load.anyOf(load.users);
    return load.send(Load.anyOf(load.addresses));
  }
}
