package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyHashTest {
  // From CPython 3.11, whose hash of bytes is SipHash-1-3, under a seed of zero.
  @ParameterizedTest
  @CsvSource({
    "'', 7364705619221056123",
    "'a', 6100107331003077206",
    "'abc', -1759038624889040089",
    "'abcd', -4452103358513480713",
    "'203.0.113.7', 2064053187048885347",
    "'ünï€ode key!', -2552574754087777732",
    "'LONG', 1884470435561826602",
  })
  void isSipHash13(String text, long expected) {
    assertThat(new KeyHash(0, 0).of(7, text.replace("LONG", "x".repeat(200)))).isEqualTo(expected);
  }

  @Test
  void dependsOnBothHalvesOfTheSeed() {
    assertThat(
            Stream.of(new KeyHash(0, 0), new KeyHash(1, 0), new KeyHash(0, 1))
                .map(hash -> hash.of(7, "key")))
        .doesNotHaveDuplicates();
  }
}
