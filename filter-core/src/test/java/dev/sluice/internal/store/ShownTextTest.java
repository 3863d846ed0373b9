package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Key;
import dev.sluice.spi.StoreSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What may reach a log. */
class ShownTextTest {
  @Test
  void onlyAddressesAndUsersAreShownAsTheyAre() {
    assertThat(new Key(Key.ADDRESS, "192.0.2.1").shown()).isEqualTo("192.0.2.1");
    assertThat(new Key(Key.USER, "ann\nINFO").shown()).isEqualTo("ann\\u000aINFO");
    assertThat(new Key(Key.GLOBAL, "").shown()).isEqualTo("global");
    // The start of the SHA-256 of "abc".
    assertThat(new Key(Key.GIVEN, "abc").shown()).isEqualTo("#ba7816bf");
  }

  @Test
  void textIsCutAndWhatCouldDisguiseItIsEscaped() {
    assertThat(Text.printable(" ~é\u007f\u001f", 5)).isEqualTo(" ~é\\u007f\\u001f");
    assertThat(Text.printable("abcdef", 5)).isEqualTo("abcde...");
  }

  @ParameterizedTest
  @CsvSource({
    "redis://host:6379/1, redis://host:6379/1",
    "redis://ann:secret@host, redis://***@host",
    "redis://:se@cret@host, redis://***@host",
    "redis://host?password=secret, redis://host?***",
    "redis://ann:secret@host?password=secret, redis://***@host?***",
    "redis://ann:se?cret@host, redis://***",
    "redis://host?password=se@cret, redis://***",
    "ann:secret@host, ***@host",
    "why?, why?"
  })
  void whateverInAUrlCouldBeAPasswordIsHidden(String url, String shown) {
    assertThat(StoreSettings.redact(url)).isEqualTo(shown);
  }

  @Test
  void settingsShowNoPassword() {
    assertThat(
            new StoreSettings(
                "redis://:secret@host", "shop", StoreSettings.DEFAULT_TIMEOUT, 0, null))
        .hasToString("redis://***@host (namespace shop)");
  }
}
