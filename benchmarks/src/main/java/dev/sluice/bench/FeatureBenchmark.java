package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/// The whole of `doFilter` under a rule that uses one more thing than the plain one.
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class FeatureBenchmark {
  private static final String BROWSER =
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

  /// The settings and the request for one feature.
  public static class With extends FilterBenchmark.Load {
    @Param({
      "nothing",
      "unless a user agent",
      "unless 1 range",
      "unless 100,000 ranges",
      "unless a host",
      "unless a role",
      "ipv4-prefix",
      "delay",
      "billing day",
      "blocked",
      "blocked and logged",
      "star in a segment",
      "at once",
      "final-cost",
      "refund-unless",
      "limit-from, 10 texts",
      "limit-from, 10,000 texts",
      "header key",
      "header key, unguarded",
      "basic-user",
      "form, 60 bytes",
      "form, 100 kB",
      "8 kB path",
      "8 kB cookie"
    })
    public String feature;

    private final Map<String, String> settings =
        new HashMap<>(Map.of("limit", Limiters.BUCKET_LIMIT, "store", "memory"));
    private Consumer<Integer> prepare = _ -> {};

    @Setup
    public void setUp() throws ServletException {
      switch (feature) {
        case "nothing" -> {}
        case "unless a user agent" ->
            header(
                "unless",
                "header:User-Agent is *GPTBot*, *Bytespider*",
                "User-Agent",
                _ -> BROWSER);
        case "unless 1 range" -> settings.put("unless", "ip is " + Inputs.ranges(1));
        case "unless 100,000 ranges" -> settings.put("unless", "ip is " + Inputs.ranges(100_000));
        case "unless a host" ->
            header("unless", "host is admin.example", "Host", _ -> "shop.example:8443");
        case "unless a role" -> settings.put("unless", "role is staff");
        case "ipv4-prefix" -> settings.put("ipv4-prefix", "24");
        case "delay" ->
            settings.put("limit", "1/s burst %1$d delay %1$d".formatted(Limiters.PLENTY));
        case "billing day" -> settings.put("limit", Limiters.PLENTY + "/calendar-month from 17");
        case "blocked", "blocked and logged" -> {
          settings.putAll(Map.of("limit", "0", "log-refusals", "" + feature.endsWith("logged")));
          expectedStatus = 429;
        }
        case "star in a segment" -> path("/api/v*/sessions*", "/api/v2/sessions.json");
        case "8 kB path" ->
            path("/files/{id}/*, *.css", "/files/7/" + "some.folder/".repeat(680) + "x");
        case "at once" -> settings.put("limit", Limiters.BUCKET_LIMIT + ", 4 at once");
        case "final-cost" -> attribute("final-cost", _ -> 3);
        case "refund-unless" ->
            settings.putAll(
                Map.of("refund", "2xx", "refund-unless", "response-header:Location is *error*"));
        case "limit-from, 10 texts" ->
            attribute("limit-from", n -> "1/s burst " + (Limiters.PLENTY + n % 10));
        case "limit-from, 10,000 texts" ->
            attribute("limit-from", n -> "1/s burst " + (Limiters.PLENTY + n));
        case "header key", "header key, unguarded" ->
            header("key", "header:X-Key", "X-Key", n -> "key-of-client-" + n);
        case "basic-user" ->
            header(
                "key",
                "basic-user",
                "Authorization",
                n ->
                    "Basic "
                        + Base64.getEncoder()
                            .encodeToString(("user" + n + ":secret").getBytes(UTF_8)));
        case "8 kB cookie" ->
            header(
                "key",
                "cookie:sid",
                "Cookie",
                n -> "some-name=some-other-value; ".repeat(285) + "sid=" + n);
        case "form, 60 bytes" -> form(24);
        case "form, 100 kB" -> form(100_000);
        default -> throw new IllegalArgumentException(feature);
      }
      if (feature.endsWith("unguarded")) {
        settings.put("keys-per-address", "unlimited");
      }
      start(new RateLimitFilter(), settings);
    }

    private void path(String pattern, String path) {
      settings.put("path", pattern);
      request.path = path;
    }

    private void header(String setting, String value, String name, IntFunction<String> line) {
      List<byte[]> lines = forEachClient(n -> line.apply(n).getBytes(ISO_8859_1));
      settings.put(setting, value);
      request.headerName = name;
      prepare = n -> request.headerValue = new String(lines.get(n), ISO_8859_1);
    }

    private void attribute(String setting, IntFunction<Object> value) {
      List<Object> values = forEachClient(value);
      settings.put(setting, "attribute:value");
      prepare = n -> request.attributes.put("value", values.get(n));
    }

    private void form(int padding) {
      byte[] body =
          ("csrf=" + "x".repeat(padding) + "&username=J%C3%BCrgen&password=pw").getBytes(UTF_8);
      settings.put("key", "form:username + ip");
      prepare =
          _ -> {
            request.attributes.clear();
            request.form = body;
          };
    }

    private static <T> List<T> forEachClient(IntFunction<T> make) {
      return IntStream.range(0, Inputs.CLIENTS).mapToObj(make).toList();
    }
  }

  @Benchmark
  public Object feature(With load) throws IOException, ServletException {
    int client = ThreadLocalRandom.current().nextInt(Inputs.CLIENTS);
    load.prepare.accept(client);
    return load.send(new String(load.addresses[client], ISO_8859_1));
  }
}
