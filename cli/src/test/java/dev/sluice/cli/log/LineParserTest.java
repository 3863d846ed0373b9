package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.log.Line.Skip;
import dev.sluice.spi.ServerRequest;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineParserTest {
  private static final String TIME = "[05/Jan/2026:13:55:36 +0130]";
  private static final String BEGINNING = "192.0.2.7 - - " + TIME;
  private static final String COMMON = BEGINNING + " \"GET / HTTP/1.1\" 200 5";

  private final LineParser parser = new LineParser();

  /// What lies around the line in its chunk would make a cut one whole.
  private Line parse(String line) {
    String after = COMMON.substring(Math.min(line.length(), COMMON.length())) + " \"a\" \"b\"";
    byte[] bytes = ("] " + line + after).getBytes(UTF_8);
    Chunk chunk = new Chunk(Arrays.copyOf(bytes, bytes.length + Chunk.SLACK), bytes.length);
    return parser.parse(chunk, 2, bytes.length - after.length());
  }

  private Line.Request request(String line) {
    return (Line.Request) parse(line);
  }

  @Test
  void readsEveryField() {
    assertThat(
            parse(
                "2001:db8::1 - ann [x] b %s \"POST /a?b=%%20 HTTP/2.0\" 302 - \"/r\" \"A b\" \"192.0.2.1, 10.0.0.1\" 0.003"
                    .formatted(TIME)))
        .isEqualTo(
            new Line.Request(
                Instant.parse("2026-01-05T12:25:36Z").getEpochSecond(),
                ServerRequest.parseAddress("2001:db8::1", 0, 11),
                "ann [x] b",
                "POST",
                "/a",
                "b=%20",
                302,
                Format.FORWARDED,
                "/r",
                "A b",
                "192.0.2.1, 10.0.0.1"));
  }

  @Test
  void takesADashForNothing() {
    assertThat(request(COMMON + " \"-\" \"-\" \"-\""))
        .hasAllNullFieldsOrPropertiesExcept("second", "peer", "method", "path", "status", "format");
    assertThat(request(COMMON.replace("- - ", "- \"\" ")).user()).isNull();
    assertThat(request(COMMON).format()).isEqualTo(Format.COMMON);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET //xmlrpc.php HTTP/1.1             | /xmlrpc.php
          GET /a/../l%6Fgin/;x=1?a=/b HTTP/1.1  | /login
          GET http://example.com/a?b HTTP/1.1   | /a
          GET http://example.com HTTP/1.1       | /
          GET /old                              | /old
          GET /a b HTTP/1.1                     | /a b
          GET /say\\"hi\\" HTTP/1.1             | /say"hi"
          GET /caf\\xC3\\xA9\\x22 HTTP/1.1      | /café"
          M-SEARCH /100% HTTP/1.1               | /100%
          """)
  void givesThePathThatRulesSee(String requestLine, String path) {
    assertThat(request(BEGINNING + " \"" + requestLine + "\" 200 5").path()).isEqualTo(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "a \\"b\\" c"      | a "b" c
          "a \\x22b\\x22 c"  | a "b" c
          "a\\\\" "-"        | a\\
          "a\\"              | a\\
          "a"b"              | a"b
          "\\u00e9 $1"       | é $1
          "cut sho           | cut sho
          """)
  void readsEachServersEscapes(String written, String agent) {
    assertThat(request(COMMON + " \"-\" " + written).agent()).isEqualTo(agent);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-",
        "",
        "\\n",
        "\\x16\\x03\\x01 /",
        "OPTIONS * HTTP/1.0",
        "CONNECT example.com:443 HTTP/1.1",
        "GET null null",
        "GET  HTTP/1.1"
      })
  void skipsWhatIsNoRequestForAPath(String requestLine) {
    assertThat(parse(BEGINNING + " \"" + requestLine + "\" 400 5"))
        .isEqualTo(requestLine.matches("[A-Z].*") ? Skip.NO_PATH : Skip.NO_REQUEST);
  }

  @Test
  void skipsALineThatIsCutBeforeItsStatusIsWhole() {
    for (int length = 1; length < COMMON.length() - 1; length++) {
      assertThat(parse(COMMON.substring(0, length))).isEqualTo(Skip.UNREADABLE);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "31/Feb/2026:13",
        "05/Foo/2026:13",
        "05/Jan/1969:13",
        "05/Jan/9999:13",
        "05/Jan/2026:24"
      })
  void skipsATimeThatCannotBe(String date) {
    assertThat(parse(COMMON.replace("05/Jan/2026:13", date))).isEqualTo(Skip.UNREADABLE);
  }

  @ParameterizedTest
  @CsvSource({
    "[2001:DB8:0::1], 2001:db8::1",
    "fe80::1%eth0, fe80::1",
    "::ffff:192.0.2.7, 192.0.2.7",
    "unix:, 127.0.0.1"
  })
  void readsAnAddressAsTheRulesDo(String field, String address) {
    assertThat(request(COMMON.replace("192.0.2.7", field)).peer()).hasToString(address);
  }

  @Test
  void aPathThatLooksPlainIsTheOneThatDecodingGives() {
    Random random = new Random(1);
    List<String> parts = List.of("/", "/", ".", "a", "-", "_", "%41", ";", "?", "é", "+");
    for (int i = 0; i < 20_000; i++) {
      String target =
          random
              .ints(random.nextInt(7), 0, parts.size())
              .mapToObj(parts::get)
              .collect(joining("", "/", ""));
      String[] halves = target.split("\\?", 2);
      Line.Request request = request(COMMON.replace("GET / ", "GET " + target + " "));
      assertThat(request.path())
          .as(target)
          .isEqualTo(ServerRequest.withoutDots(ServerRequest.decodePath(halves[0])));
      assertThat(request.rawQuery()).as(target).isEqualTo(halves.length > 1 ? halves[1] : null);
    }
  }

  @Test
  void seesADateOrZoneThatDiffersInOnePlace() {
    long second = request(COMMON).second();
    assertThat(request(COMMON.replace("2026", "2027")).second()).isEqualTo(second + 365 * 86_400);
    assertThat(request(COMMON.replace("+0130", "+0131")).second()).isEqualTo(second - 60);
    assertThat(request(COMMON).second()).isEqualTo(second);
    assertThat(request(COMMON.replace("+0130", "-0130")).second()).isEqualTo(second + 3 * 3_600);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "example.com",
        "example.com:443 192.0.2.7",
        "127.0.1.1:80 192.0.2.7",
        "[::1]:80 192.0.2.7",
        "-",
        "17",
        "192.0.2.300",
        "192.2",
        "192.0.2.007"
      })
  void neverTakesOtherTextForAClient(String field) {
    assertThat(parse(COMMON.replace("192.0.2.7", field))).isEqualTo(Skip.NO_ADDRESS);
  }
}
