package dev.sluice.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.net.Proxies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsersTest {
  private static List<String> tokens() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/fuzz.dict")).stream()
        .map(line ->
            line.substring(1, line.length() - 1)
                .replace("\\x0a", "\n")
                .replace("\\\"", "\"")
                .replace("\\\\", "\\"))
        .toList();
  }

  @Property(tries = 100, seed = "8")
  void anyTextIsReadOrRefused(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<String> tokens = tokens();
    for (int i = 0; i < 40; i++) {
      String text =
          random
              .ints(random.nextInt(1, 10), 0, tokens.size())
              .mapToObj(tokens::get)
              .collect(Collectors.joining());
      for (String target : Parsers.TARGETS) {
        Parsers.check(target, text.getBytes(UTF_8));
      }
    }
  }

  /** At this length, anything worse than linear would never finish. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        ",",
        " ",
        "1",
        ":",
        "\"",
        "\\",
        "/a",
        "/",
        "%",
        ".",
        ";",
        "${",
        "10.0.0.1,",
        "for=10.0.0.1,",
        "[",
        "@",
        "#"
      })
  @Tag("slow")
  @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aMegabyteOfOneThingIsReadOrRefused(String unit) throws IOException {
    String text = unit.repeat(1_000_000 / unit.length());
    for (String target : Parsers.TARGETS) {
      if (!target.equals("conditions")) {
        Parsers.check(target, text.getBytes(UTF_8));
      }
    }
    for (String name : List.of("limit", "path", "key", "cors-origins", "store")) {
      Parsers.check("settings", (name + " = x" + text + "x").getBytes(UTF_8));
    }
    Proxies proxies =
        new Proxies(AddressSet.parse(List.of("10.0.0.0/8")), "X-Forwarded-For", 32, 64);
    assertThat(proxies.clientOf("10.0.0.1", name -> List.of(text + "10.0.0.1")).address())
        .hasToString("10.0.0.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"${", "„ ", "‘ ", "10.0.0.1,"})
  @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aHugeConditionIsReadOrRefused(String unit) throws IOException {
    Parsers.check("conditions", ("ip is " + unit.repeat(500_000 / unit.length())).getBytes(UTF_8));
  }
}
