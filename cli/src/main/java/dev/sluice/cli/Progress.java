package dev.sluice.cli;

import java.io.Console;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/// Shows how far a replay has come, on one line that it wipes at the end.
final class Progress implements AutoCloseable {
  private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final PrintWriter terminal;
  private final boolean wanted;
  private final LongSupplier clock;
  private long shownAt;
  private boolean sizeKnown = true;
  private long size;
  private long done;
  private int width;

  Progress(PrintWriter terminal, boolean wanted) {
    this(terminal, wanted, System::nanoTime);
  }

  Progress(PrintWriter terminal, boolean wanted, LongSupplier clock) {
    this.terminal = terminal;
    this.wanted = wanted;
    this.clock = clock;
    this.shownAt = clock.getAsLong();
  }

  /// Whether a person is at both the input and the output.
  static boolean isTerminal() {
    return Stream.ofNullable(System.console()).anyMatch(Console::isTerminal);
  }

  /// Counts what is read from a stream of so many bytes; 0 if that is not known.
  InputStream watch(InputStream stream, long bytes) {
    size += bytes;
    return !wanted
        ? stream
        : new FilterInputStream(stream) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int read = super.read(into, offset, length);
            advance(Math.max(0, read), bytes > 0);
            return read;
          }
        };
  }

  private synchronized void advance(int bytes, boolean ofKnownSize) {
    done += bytes;
    sizeKnown &= ofKnownSize || bytes == 0;
    if (isDue()) {
      String share = sizeKnown ? ", " + Text.percent(Math.min(done, size), size) : "";
      show("Replaying: " + Text.of(done / 1_000_000) + " MB" + share);
    }
  }

  synchronized void measuring(double share) {
    if (isDue()) {
      show("Measuring clients: " + Math.round(share * 100) + "%");
    }
  }

  private boolean isDue() {
    return wanted && clock.getAsLong() - shownAt >= INTERVAL_NANOS;
  }

  private void show(String line) {
    shownAt = clock.getAsLong();
    terminal.print("\r" + " ".repeat(width) + "\r" + line);
    terminal.flush();
    width = line.length();
  }

  @Override
  public synchronized void close() {
    if (width > 0) {
      show("");
    }
  }
}
