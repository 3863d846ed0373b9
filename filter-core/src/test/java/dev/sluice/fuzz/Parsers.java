package dev.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.algorithm.LimitSyntax;
import dev.sluice.internal.algorithm.Rate;
import dev.sluice.internal.config.Configurations;
import dev.sluice.internal.net.Address;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.net.Proxies;
import dev.sluice.internal.rule.PathPattern;
import dev.sluice.internal.rule.Paths;
import dev.sluice.internal.store.StoreFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * What must hold of each parser for any text: it answers or refuses in the stated way. Jazzer
 * drives this from {@code scripts/fuzz}, and {@link ParsersTest} with seeded text.
 */
public final class Parsers {
  static final List<String> TARGETS =
      List.of("limits", "settings", "addresses", "forwarded", "paths", "counts");

  private static final Proxies FORWARDED =
      new Proxies(AddressSet.parse(List.of("10.0.0.0/8")), "Forwarded", 32, 64);

  private Parsers() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    check(System.getProperty("target"), data);
  }

  static void check(String target, byte[] data) throws IOException {
    String text = new String(data, UTF_8);
    switch (target) {
      case "limits" -> limits(text);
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
