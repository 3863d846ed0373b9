package dev.sluice.internal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
        "name=%01jos%C3%A9%00",
        "name=jo%E2%80%8Bs%C3%A9%C2%AD",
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
    "webmanifest, application/manifest+json",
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

  @Test
  void aFieldThatOnlyTheStatedCharsetShowsIsNoDecoy() {
    start("limit = 9/min", "key = form:n");
    Call decoy = form("%FE%FF%00n=%FE%FF%00x&n=admin").with("Charset", "UTF-16");
    assertThat(statuses(decoy)).containsExactly(415);
  }

  /** At this length, anything worse than linear would never finish. */
  @ParameterizedTest
  @ValueSource(strings = {"\u0301\u0316", "\u0301\uFF9E", "\u0301\u200B\u0316", "Σ", "ß", "İ"})
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aHugeNameIsFolded(String unit) {
    start("limit = 1/min", "key = form:name");
    String bytes = new String(unit.getBytes(UTF_8), ISO_8859_1);
    String body = "name=a" + bytes.repeat(2_000_000 / bytes.length());
    assertThat(statuses(form(body))).containsExactly(200);
  }

  @Test
  void aDryRunLetsAFormPassThatItCannotCount() {
    start("limit = 9/min", "when = form:name", "mode = dry-run");
    Call large =
        form("name=" + "y".repeat(3_000_000))
            .with("Content-Type", "application/x-www-form-urlencoded")
            .with("Content-Length", "3000005");
    assertThat(
            statuses(
                large,
                form("name=a").with("Charset", "UTF-16BE"),
                form("name=a").with("Charset", "nonsense")))
        .containsOnly(200);
    assertThat(large.through(engine).admission.limits(large).decision()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/hal+json", "application/xml", "text/plain"})
  void dataIsNoFileOfAnUnknownType(String type) {
    start("limit = 1/min", "exclude = *.unheard-of");
    call("/x");
    call("/api/x.unheard-of").answering("Content-Type", type).end(200);
    assertThat(call("/api/x.unheard-of").status()).isEqualTo(429);
  }

  @Test
  void aNumberInThePathCannotMakeARequestFree() {
    start("limit = 1/min", "path = /rows/{n}", "cost = path:n");
    assertThat(statuses(new Call("/rows/0"), new Call("/rows/0"))).containsExactly(200, 429);
  }
}
