package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that a client can spell in many ways, or invent. */
class TypedKeysTest extends EngineFixture {
  private static Call form(String body) {
    return new Call("/").posting(body);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name=JOS%C3%89",
        "name=jose%CC%81",
        "name=jos%E9",
        "name=+%EF%BD%8Aos%C3%A9+",
        "%6Eame=jos%C3%A9",
        "name=jos%C3%A9&name=decoy",
        "name=%zz&name=jos%C3%A9",
        "&&x&name=jos%C3%A9"
      })
  void noSpellingOfAFormFieldEarnsAFreshAllowance(String body) {
    start("limit = 1/min", "key = form:name");
    assertThat(statuses(form("name=jos%C3%A9"), form(body), form("name=jose")))
        .containsExactly(200, 429, 200);
    assertThat(engine.limits().reset("filter", "JOSÉ")).isTrue();
  }

  @Test
  void aFormThatCannotBeCountedIsRefused() {
    start("limit = 9/min", "key = form:name");
    assertThat(
            statuses(
                form("x=" + "y".repeat(2 << 20) + "&name=a"),
                form("x&".repeat(10_000) + "name=a"),
                form("name=a").with("Charset", "UTF-16BE"),
                form("name=a").with("Charset", "nonsense"),
                form("x=" + "y".repeat(2_000_000) + "&name=a")))
        .containsExactly(413, 413, 415, 400, 200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Basic Sk9Tw4k6eQ==", "BASIC   am9z6Tp4", "Basic am9z.w6k6eA", "Basic am9zw6k"})
  void noSpellingOfABasicUserEarnsAFreshAllowance(String header) {
    start("limit = 1/min", "key = basic-user");
    assertThat(
            statuses(
                new Call("/").with("Authorization", "Basic am9zw6k6eA=="),
                new Call("/").with("Authorization", header),
                new Call("/").with("Authorization", "Basic Ym9iOng=")))
        .containsExactly(200, 429, 200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"form:name", "form:name + ip", "host", "user | header:Host"})
  void whateverAClientCanInventIsGuarded(String key) {
    start("limit = 2/h", "key = " + key, "keys-per-address = 5");
    assertThat(
            IntStream.range(0, 50)
                .filter(
                    i -> form("name=n" + i).with("Host", "h" + i).through(engine).status() == 200))
        .hasSize(7);
    assertThat(logged("further new keys from 203.0.113.7")).hasSize(1);
  }

  @Test
  void aClientThatFakesFilesInEverNewFoldersIsLimitedButNoOtherIs() {
    start("limit = 2/min", "exclude = *.css");
    assertThat(
            IntStream.range(0, 20)
                .filter(i ->
                    call("/t" + i + "/x.css")
                            .answering("Content-Type", "text/csv")
                            .end(200)
                            .status()
                        == 200))
        .hasSize(4);
    now.set(TimeUnit.MINUTES.toNanos(1));
    for (int i = 0; i < 20; i++) {
      assertThat(call("/a.css").answering("Content-Type", "text/css").end(200).status())
          .as("a real file is refunded")
          .isEqualTo(200);
    }
    assertThat(new Call("/t1/x.css").from("192.0.2.1").through(engine).remaining()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "js, application/javascript",
    "js, text/javascript;charset=utf-8",
    "ico, image/x-icon",
    "woff2, font/woff2",
    "woff2,",
    "svg, image/svg+xml",
    "json, application/json",
    "txt, text/plain"
  })
  void theUsualTypesOfFilesAreKnown(String ending, String type) {
    start("limit = 1/min", "exclude = *." + ending);
    call("/x");
    for (int i = 0; i < 3; i++) {
      assertThat(call("/a." + ending).answering("Content-Type", type).end(200).status())
          .isEqualTo(200);
    }
  }
}
