package dev.sluice.cli.log;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers what some recent fields meant. A field that repeats is then read once, and is one
/// string that the deciding thread has in its cache.
final class Recent {
  private static final int PLACES = 1 << 10;
  private static final int MOST_CHARS = 64;

  private record Known(String field, @Nullable String meaning) {}

  private final Function<String, @Nullable String> read;
  private final @Nullable Known[] known = new Known[PLACES];

  Recent(Function<String, @Nullable String> read) {
    this.read = read;
  }

  @Nullable String of(String line, int start, int end) {
    String field = line.substring(start, end);
    if (field.length() > MOST_CHARS) {
      return read.apply(field);
    }
    int place = field.hashCode() & (PLACES - 1);
    Known entry = known[place];
    if (entry == null || !entry.field.equals(field)) {
      entry = new Known(field, read.apply(field));
      known[place] = entry;
    }
    return entry.meaning;
  }
}
