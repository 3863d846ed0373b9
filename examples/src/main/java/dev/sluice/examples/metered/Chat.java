package dev.sluice.examples.metered;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.RateLimits;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/// The work that is paid for, and the page that shows what is left.
final class Chat {
  private Chat() {}

  /// Streams an answer. Counting as it goes makes a client that hangs up pay for what it got.
  static void answer(String question, OutputStream out, AtomicLong words) throws IOException {
    for (long left = Long.parseLong(question.strip()); left > 0; left--) {
      words.incrementAndGet();
      out.write("word ".getBytes(UTF_8));
      out.flush();
    }
  }

  static String usagePage(RateLimits limits, String customer) {
    return limits.usage("chat", customer).stream()
        .map(it -> "%s: %s used, %s left\n".formatted(it.limit(), it.used(), it.remaining()))
        .collect(Collectors.joining());
  }
}
