package dev.sluice.internal.engine;

import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.store.Text;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads the texts that `limit-from` gives, and keeps those that are in use. When the newer of two
/// generations is full the older is dropped, so there may be any number of texts.
final class OwnLimits {
  private static final int MAX_LENGTH = 500;
  private static final int BYTES_EACH = 1_024;

  private record Written(String rule, String text) {}

  private final Log log;
  private final long perGeneration;
  // Empty stands for a text that is wrong.
  private volatile Map<Written, Optional<Allowance>> newer = new ConcurrentHashMap<>();
  private volatile Map<Written, Optional<Allowance>> older = Map.of();

  /// Each generation takes about an eighth of what the counters may.
  OwnLimits(long counterBytes, Log log) {
    this.perGeneration = Math.max(256, counterBytes / 8 / BYTES_EACH);
    this.log = log;
  }

  /// Returns null, and logs the reason, if the text is wrong.
  @Nullable Allowance read(Allowance.Reader reader, String text) {
    Written written = new Written(reader.rule(), text);
    Map<Written, Optional<Allowance>> generation = newer;
    Optional<Allowance> known = generation.get(written);
    if (known == null) {
      known = older.get(written);
      known = known != null ? known : parse(reader, text);
      if (text.length() <= MAX_LENGTH) {
        generation.put(written, known);
        turnIfFull(generation);
      }
    }
    return known.orElse(null);
  }

  private Optional<Allowance> parse(Allowance.Reader reader, String text) {
    String advice = "write at most " + MAX_LENGTH + " characters";
    try {
      if (text.length() <= MAX_LENGTH) {
        return Optional.of(reader.read(text));
      }
    } catch (IllegalArgumentException e) {
      advice = String.valueOf(e.getMessage());
    }
    log.recurring(
        "rule " + reader.rule() + " got wrong limits from limit-from, so the client's plan applies",
        Text.printable(text, 100) + ": " + Text.printable(advice, 200));
    return Optional.empty();
  }

  private synchronized void turnIfFull(Map<Written, Optional<Allowance>> generation) {
    if (generation.size() >= perGeneration && newer.size() >= perGeneration) {
      older = newer;
      newer = new ConcurrentHashMap<>();
    }
  }

  /// The allowances that clients of a rule have lately had.
  Stream<Allowance> recentOf(String rule) {
    return Stream.concat(newer.entrySet().stream(), older.entrySet().stream())
        .filter(entry -> entry.getKey().rule().equals(rule))
        .flatMap(entry -> entry.getValue().stream());
  }
}
