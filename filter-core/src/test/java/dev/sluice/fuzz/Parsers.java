package dev.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.ConfigurationException;
import dev.sluice.OnStoreFailure;
import dev.sluice.RateLimitConfig;
import dev.sluice.internal.algorithm.LimitSyntax;
import dev.sluice.internal.algorithm.Rate;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Configurations;
import dev.sluice.internal.config.Sources;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.net.Address;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.net.Proxies;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.PathPattern;
import dev.sluice.internal.rule.Paths;
import dev.sluice.internal.store.StoreFiles;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Limit;
import dev.sluice.spi.ServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What must hold of each parser for any text: it answers or refuses in the stated way. Jazzer
 * drives this from {@code scripts/fuzz}, and {@link ParsersTest} with seeded text.
 */
public final class Parsers {
  static final List<String> TARGETS =
      List.of("limits", "conditions", "settings", "addresses", "forwarded", "paths", "counts");

  private static final Proxies FORWARDED =
      new Proxies(AddressSet.parse(List.of("10.0.0.0/8")), "Forwarded", 32, 64);

  private Parsers() {}

  /** Jazzer instruments classes as they load, which must not count as one input's time. */
  public static void fuzzerInitialize() throws IOException {
    fuzzerTestOneInput("ip".getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    check(System.getProperty("target"), data);
  }

  static void check(String target, byte[] data) throws IOException {
    String text = new String(data, UTF_8);
    switch (target) {
      case "limits" -> limits(text);
      case "conditions" -> conditions(text);
      case "settings" -> settings(data);
      case "addresses" -> addresses(text);
      case "forwarded" -> forwarded(text);
      case "paths" -> paths(text);
      case "counts" -> StoreFiles.checkReadOrRefused(data);
      default -> throw new AssertionError("no target " + target);
    }
  }

  private static void limits(String text) {
    for (Rate limit :
        Objects.requireNonNullElse(orRefused(() -> LimitSyntax.parse(text)), List.<Rate>of())) {
      assertThat(LimitSyntax.parse(limit.toString())).containsExactly(limit);
    }
    Algorithm algorithm =
        Arrays.asList(null, Algorithm.TOKEN_BUCKET, Algorithm.LEAKY_BUCKET).get(text.length() % 3);
    Allowance.Reader reader =
        new Allowance.Reader("r", algorithm, 100, ZoneOffset.UTC, 0, false, OnStoreFailure.LOCAL);
    Allowance read = orRefused(() -> reader.read(text));
    if (read != null) {
      String written =
          Stream.concat(read.timedLimits().stream(), Stream.ofNullable(read.atOnce()))
              .map(Limit::text)
              .collect(Collectors.joining(", "));
      assertThat(reader.read(read.isUnlimited() ? "unlimited" : written))
          .hasToString(read.toString());
    }
  }

  /** A condition is a fault or has an answer, and its variable's value is never shown. */
  private static void conditions(String text) {
    String shown;
    try {
      Configuration read =
          new Sources(
                  new WithSecret(Map.of("limit", "0", "unless", text)),
                  RateLimitConfig.builder().build())
              .read(new byte[0]);
      shown = read.toString();
      Log quiet = new Log(System.getLogger("fuzz"), "fuzz", () -> -1);
      ClientRequest request = new ClientRequest(new Everywhere(text), read.proxies, quiet);
      assertThat(read.rules.get("fuzz").scope().unless().test(request, "fuzz")).isNotNull();
    } catch (ConfigurationException e) {
      shown = e.getMessage();
    }
    // The fuzzer may come upon the secret itself.
    if (!text.toLowerCase(Locale.ROOT).contains("hunter")) {
      assertThat(shown).doesNotContainIgnoringCase("hunter2");
    }
  }

  private record WithSecret(Map<String, String> settings) implements Deployment {
    @Override
    public String name() {
      return "fuzz";
    }

    @Override
    public String variable(String name) {
      return name.equals("unset") ? null : "hunter2, *";
    }
  }

  /** A request with one text in every place that a client can fill. */
  private record Everywhere(String path) implements ServerRequest {
    @Override
    public String method() {
      return "GET";
    }

    @Override
    public String rawQuery() {
      return path;
    }

    @Override
    public List<String> headerLines(String name) {
      return List.of(path);
    }

    @Override
    public String peer() {
      return "10.0.0.1";
    }

    @Override
    public Object attribute(String name) {
      return path;
    }

    @Override
    public void setAttribute(String name, Object value) {}

    @Override
    public Object original() {
      return this;
    }
  }

  private static void settings(byte[] file) {
    try {
      assertThat(Configurations.ofFile(file).rules.values()).isNotEmpty();
    } catch (ConfigurationException e) {
      assertThat(e.getMessage().lines().skip(1))
          .isNotEmpty()
          .allMatch(line -> line.startsWith("  classpath:") || line.startsWith("  and "));
    }
  }

  private static void addresses(String text) throws IOException {
    orRefused(() -> AddressSet.parse(List.of(text)));
    Address address = Address.parse(text);
    if (address != null) {
      assertThat(Address.parse(address.toString())).isEqualTo(address);
      if (text.matches("[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*")) {
        // In brackets, the JDK takes the text as a literal and never asks DNS.
        assertThat(InetAddress.getByName("[" + text + "]"))
            .isEqualTo(InetAddress.getByName(address.toString()));
      }
    }
  }

  private static void forwarded(String text) {
    assertThat(FORWARDED.clientOf("10.0.0.1", name -> List.of(text))).isNotNull();
    String appended =
        text
            + ", for=\"203.0.113.7\";host=\""
            + text.replace("\\", "\\\\").replace("\"", "\\\"")
            + "\"";
    assertThat(FORWARDED.clientOf("10.0.0.1", name -> List.of(appended)).address())
        .hasToString("203.0.113.7");
  }

  private static void paths(String text) {
    String path = Paths.fromRaw(text);
    assertThat(path).startsWith("/").doesNotContain("//").isEqualTo(Paths.tidy(path));
    PathPattern pattern = orRefused(() -> PathPattern.parse(text));
    if (pattern != null) {
      assertThat(pattern.segments())
          .noneMatch(segment -> segment.isEmpty() || segment.contains("/"));
    }
  }

  /** A refusal is exactly this class: a subclass would be a library's complaint leaking out. */
  private static <T> T orRefused(Supplier<T> parse) {
    try {
      return parse.get();
    } catch (IllegalArgumentException e) {
      assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class);
      return null;
    }
  }
}
