package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/// Keeps each of the engine's warnings once, for the report, and drops the rest of its log.
final class Warnings implements System.Logger {
  final List<String> messages = new ArrayList<>();

  @Override
  public String getName() {
    return "dev.sluice";
  }

  @Override
  public boolean isLoggable(Level level) {
    return level.compareTo(Level.WARNING) >= 0;
  }

  @Override
  public void log(Level level, ResourceBundle bundle, String message, Object @Nullable ... values) {
    if (isLoggable(level)) {
      String said = "Sluice would log: " + message.substring(message.indexOf(": ") + 2);
      if (!messages.contains(said)) {
        messages.add(said);
      }
    }
  }

  @Override
  public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
    log(level, bundle, message);
  }
}
