package dev.sluice.internal.rule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathIndexTest {
  private static List<String> matches(String path, String... patterns) {
    PathIndex<String> index = new PathIndex<>();
    for (String pattern : patterns) {
      index.put(PathPattern.parse(pattern), pattern);
    }
    return index.find(path);
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v*/sessions*, /api/v2/sessions,      true",
    "/api/v*/sessions*, /api/v/sessions.json,  true",
    "/api/v*/sessions*, /api/v2/x/sessions,    false",
    "/api/v*/sessions*, /api/v2/sessions/7,    false",
    "/api/v*/sessions*, /api/V2/sessions,      false",
    "/api/v*/*,         /api/v2/a/b,           true",
    "/a/*/b,            /a/x/b,                true",
    "/a/*/b,            /a/b,                  false",
    "/img/*.png,        /img/a.png,            true",
    "/img/*.png,        /img/a/b.png,          false",
    "/caf%C3%A9*,       /cafés,                true"
  })
  void aStarStaysWithinItsSegment(String pattern, String path, boolean matched) {
    assertThat(matches(path, pattern)).hasSize(matched ? 1 : 0);
  }

  @Test
  void anAccentIsComposedUnlessItIsEncoded() {
    assertThat(matches("/caf\u00e9", "/cafe\u0301", "/cafe%CC%81")).containsExactly("/cafe\u0301");
  }

  @Test
  void theMoreOfASegmentIsFixedTheSoonerItsPatternComes() {
    assertThat(matches("/a/v1.js", "*.js", "/a/*", "/a/{x}", "/a/v*", "/a/v*.js", "/a/v1.js"))
        .containsExactly("/a/v1.js", "/a/v*.js", "/a/v*", "/a/{x}", "/a/*", "*.js");
  }
}
