package dev.sluice.internal.config;

import static dev.sluice.internal.config.Configurations.ofFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.ConfigurationException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Settings as word processors, Windows and the habits of other formats leave them.
class TypedSettingsTest {
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          path = “/a”                        => path = /a
          path = ‘/a, /b’                    => path = /a, /b
          path = „/a“                        => path = /a
          path = « /a »                      => path = /a
          path = `/a`                        => path = /a
          path = "/a", "/b"                  => path = /a, /b
          path = “/a”,'/b',                  => path = /a, /b
          path = [/a, /b]                    => path = /a, /b
          path: ["/a", "/b"] # both          => path = /a, /b
          methods = "GET", "POST"            => methods = GET, POST
          rule.a.limit = "5/s", "9/min"      => rule.a.limit = 5/s, 9/min
          store.namespace = “shop”           => store.namespace = shop
          exempt = \\:\\:1                   => exempt = ::1
          """)
  void quotesAndBracketsAreDropped(String typed, String clean) {
    assertThat(ofFile("limit = 5/min\n" + typed))
        .hasToString(ofFile("limit = 5/min\n" + clean).toString());
  }

  @Test
  void someItemsOfAListMayBeQuoted() {
    assertThat(Words.list(Values.meant("/it's, \"/b\"", () -> "test")))
        .containsExactly("/it's", "/b");
    assertThat(Values.meant("[::1], [::2]", () -> "test")).isEqualTo("[::1], [::2]");
    assertThat(Values.meant("header:X is \"a, b\"", () -> "test"))
        .isEqualTo("header:X is \"a, b\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          path = /api\u200B/*                              => U+200B ZERO WIDTH SPACE
          path = /log\u00ADin                              => U+00AD SOFT HYPHEN
          key = attribute:tenant\u2060                     => U+2060 WORD JOINER
          limit.pro\u200E = 9/min                          => U+200E LEFT-TO-RIGHT MARK
          config = C:\\conf\\sluice.properties             => write \\\\ for a backslash, or / in a path
          store = rediss://h?ca-file=C:\\temp\\root.pem    => write \\\\ for a backslash, or / in a path
          store = rediss://h?ca-file=C:certsca.pem         => has lost its backslashes
          config = C:confsluice.properties                 => has lost its backslashes
          refusal.body = See C:\\docs                      => write \\\\ for a backslash
          // the limit for pages                           => start a comment with #
          ; the limit for pages                            => start a comment with #
          """)
  void whatCannotBeMeantIsNamed(String line, String advice) {
    assertThatThrownBy(() -> ofFile("limit = 5/min\n" + line))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("line 2")
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          sluice:|  limit: 5/min                           => YAML
          rule: # all|  # why|  api:|    limit: 5/min      => YAML
          limit: 5/min|exclude:|- /a|- /b                  => YAML
          limit: 5/min|exclude:|  /a                       => YAML
          limit: 5/min|refusal.body: >|  Slow down         => YAML
          ---|limit: 5/min                                 => YAML
          {|  "limit": "5/min"|}                           => JSON
          <properties>|</properties>                       => XML
          [rule.api]|limit = 5/min                         => an INI or TOML section
          """)
  void anotherFormatIsNamedAndIsTheOnlyFault(String lines, String format) {
    assertThatThrownBy(() -> ofFile(lines.replace('|', '\n')))
        .hasMessageContaining("this is " + format + ", but Sluice reads a properties file")
        .satisfies(fault -> assertThat(fault.getMessage().lines().skip(1)).hasSize(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"refusal.body = Pay 5 €", "refusal.body = “Wait”…", "path = “/a”"})
  void aWindowsFileIsNotGarbled(String line) {
    assertThatThrownBy(() -> ofFile(("limit = 5/min\n" + line).getBytes(WINDOWS)))
        .hasMessageContaining("line 2")
        .hasMessageContaining("save the file as UTF-8");
  }

  @Test
  void aWindowsFileIsReadWhereItAgreesWithLatin1() {
    String file = "# 5 € a month\nlimit = 5/min # “few”\nrefusal.body = Später";
    assertThat(ofFile(file.getBytes(WINDOWS)).rules.get("default").refusal().body())
        .contains("Später");
  }

  @Test
  void aRefusalsBodyKeepsItsQuotesEscapesAndJoiners() {
    assertThat(
            ofFile("limit = 1/s\nrefusal.body = “5 €”\\n\\\\ a\u200Db")
                .rules
                .get("default")
                .refusal()
                .body())
        .contains("“5 €”\n\\ a\u200Db");
  }

  @Test
  void aRulesOwnBodyIsKeptAsWritten() {
    Configuration read =
        Configurations.ofFile("rule.a.limit = 0\nrule.a.refusal.body = Quote ticket #7\\nThanks");
    assertThat(read.rules.get("a").refusal().body()).contains("Quote ticket #7\nThanks");
  }
}
