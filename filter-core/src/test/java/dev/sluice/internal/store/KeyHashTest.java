package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyHashTest {
  // From CPython 3.11, whose hash of bytes is SipHash-1-3, under a seed of zero.
  @ParameterizedTest
  @CsvSource({
    "'', 7364705619221056123",
    "'a', -2472706657283372436",
    "'abcdefg', 5853694255560169250",
    "'abcdefgh', 9172920945989327926",
    "'203.0.113.7', 7568759284432048605",
    "'ünïcode', -8809002716250383315",
    "'ünï€ode key!', -7960532190706447754",
    "'LONG', -5455891476954711198",
  })
  void isSipHash13(String text, long expected) {
    assertThat(new KeyHash(0, 0).of(7, text.replace("LONG", "x".repeat(200)))).isEqualTo(expected);
  }

  // A file store knows its keys by these, on either side of each length at which the method
  // changes.
  @ParameterizedTest
  @CsvSource({
    "15, -3342494506572229790, -5148339539491722855",
    "16, -1244498194445301610, -5659875475583056372",
    "64, -2631546184366140810, 4150174075752185374",
    "65, -8417728733063272873, 7183201442173690725",
  })
  void givesTheHashesThatFilesHold(int length, long ofAscii, long ofLatin1) {
    assertThat(new KeyHash(0, 0).of(7, "x".repeat(length))).isEqualTo(ofAscii);
    assertThat(new KeyHash(0, 0).of(7, "é".repeat(length))).isEqualTo(ofLatin1);
  }

  @Test
  void halfASurrogatePairIsNoQuestionMark() {
    KeyHash hash = new KeyHash(0, 0);
    assertThat(hash.of(7, "\ud800aaaa")).isNotEqualTo(hash.of(7, "?aaaa"));
  }

  @Test
  void anAddressIsHashedByBothHalvesAndByItsRule() {
    record Halves(long high, long low) implements Key.Bits {}
    KeyHash hash = new KeyHash(1, 2);
    Policy one = Policies.of("one", null, "1/s");
    Policy two = Policies.of("two", null, "1/s");
    assertThat(
            Stream.of(
                hash.of(one, Key.ADDRESS, new Halves(0, 0)),
                hash.of(one, Key.ADDRESS, new Halves(0, 1)),
                hash.of(one, Key.ADDRESS, new Halves(1, 0)),
                hash.of(two, Key.ADDRESS, new Halves(0, 0))))
        .doesNotHaveDuplicates();
  }

  @Test
  void dependsOnBothHalvesOfTheSeed() {
    assertThat(
            Stream.of(new KeyHash(0, 0), new KeyHash(1, 0), new KeyHash(0, 1))
                .map(hash -> hash.of(7, "key")))
        .doesNotHaveDuplicates();
  }
}
