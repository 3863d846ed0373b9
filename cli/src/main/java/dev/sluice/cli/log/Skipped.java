package dev.sluice.cli.log;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// The lines that hold no HTTP request for a path: how many, and the first few of each kind.
public final class Skipped {
  private static final int EXAMPLES_OF_A_KIND = 3;
  private static final int SHOWN_LENGTH = 160;

  /// A skipped line, or its beginning.
  public record Example(String file, long line, String reason, String text) {}

  private final Map<Line.Skip, Long> counts = new EnumMap<>(Line.Skip.class);
  private final List<Example> examples = new ArrayList<>();

  void add(Line.Skip skip, String file, long number, String text) {
    if (counts.merge(skip, 1L, Long::sum) <= EXAMPLES_OF_A_KIND && skip != Line.Skip.BLANK) {
      examples.add(new Example(file, number, skip.reason, shortened(text)));
    }
  }

  static String shortened(String line) {
    return line.length() > SHOWN_LENGTH ? line.substring(0, SHOWN_LENGTH) + "..." : line;
  }

  public long count() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  public List<Example> examples() {
    return List.copyOf(examples);
  }
}
