package dev.sluice.cli.log;

/// The logs cannot be replayed. The message says why, and what to do.
public final class LogException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  LogException(String message) {
    super(message);
  }
}
