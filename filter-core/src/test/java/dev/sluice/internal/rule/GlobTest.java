package dev.sluice.internal.rule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobTest {
  private static String text(Random random, String letters, int longest) {
    return random
        .ints(random.nextInt(longest + 1), 0, letters.length())
        .mapToObj(at -> letters.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  @Test
  void agreesWithARegularExpression() {
    Random random = new Random(13);
    for (int i = 0; i < 30_000; i++) {
      String pattern = text(random, "aaaabA**", 8);
      String text = text(random, "aaaabB", 12);
      String regex = pattern.replace("*", ".*");
      assertThat(Glob.of(pattern).matches(text))
          .as("%s on %s", pattern, text)
          .isEqualTo(text.matches(regex));
      assertThat(Glob.ignoringCase(pattern).matches(text))
          .as("%s on %s, ignoring case", pattern, text)
          .isEqualTo(Pattern.matches("(?i)" + regex, text));
    }
  }

  @Test
  void onlyTheStarIsSpecial() {
    assertThat(Glob.of("a.?[b]*").matches("a.?[b]\n")).isTrue();
    assertThat(Glob.of("a.c").matches("abc")).isFalse();
    assertThat(Glob.ignoringCase("*ÉΣ").matches("caféς")).isTrue();
  }

  @Test
  void aTextThatNearlyMatchesEverywhereIsReadOnce() {
    // Searching anew from each place would take 10^11 steps.
    Glob glob = Glob.of("*a*a*" + "a".repeat(100_000) + "b*");
    assertThat(glob.matches("a".repeat(1_000_000))).isFalse();
    assertThat(glob.matches("a".repeat(1_000_000) + "b")).isTrue();
  }

  @Test
  void comparesByValue() {
    assertThat(Glob.of("a*"))
        .isEqualTo(Glob.of("a*"))
        .hasSameHashCodeAs(Glob.of("a*"))
        .isNotEqualTo(Glob.of("*a"))
        .isNotEqualTo(Glob.ignoringCase("a*"));
  }
}
