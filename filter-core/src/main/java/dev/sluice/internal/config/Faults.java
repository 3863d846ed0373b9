package dev.sluice.internal.config;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.store.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong, so that one start-up shows it all. */
final class Faults {
  private static final int MOST_LISTED = 100;
  private static final int LINE_LENGTH = 500;

  private final Set<String> lines = new LinkedHashSet<>();

  void add(String source, String advice) {
    lines.add(source + ": " + Text.printable(advice, LINE_LENGTH));
  }

  void add(Setting setting, @Nullable String advice) {
    add(setting.source() + ": " + setting.shown(), String.valueOf(advice));
  }

  boolean isEmpty() {
    return lines.isEmpty();
  }

  void throwIfAny() {
    if (!lines.isEmpty()) {
      List<String> listed = new ArrayList<>(lines.stream().limit(MOST_LISTED).toList());
      if (lines.size() > MOST_LISTED) {
        listed.add("and " + (lines.size() - MOST_LISTED) + " more");
      }
      throw new ConfigurationException(listed);
    }
  }
}
