package dev.sluice.bench;

import java.util.function.BiConsumer;

/** The three headers, with fixed values as long as the limiters' own. */
final class LimitHeaders {
  static final String LIMIT = "X-RateLimit-Limit";
  static final String REMAINING = "X-RateLimit-Remaining";
  static final String RESET = "X-RateLimit-Reset";

  private LimitHeaders() {}

  static void writeFixed(BiConsumer<String, String> header) {
    header.accept(LIMIT, "1000000000");
    header.accept(REMAINING, "999999999");
    header.accept(RESET, "1800000000");
  }
}
