package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.log.Line.Skip;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/// One log, plain or gzip, read a request at a time.
final class LogFile implements Closeable {
  private static final int MAX_LINE = 64 << 10;
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};

  final String name;
  final LineParser parser = new LineParser();

  /// Whether a gzip stream broke off.
  boolean cutShort;

  private final Reader reader;
  private final Skipped skipped;
  private final char[] buffer = new char[16 << 10];
  private String chunk = "";
  private int at;
  private long number;

  LogFile(String name, InputStream bytes, Skipped skipped) throws IOException {
    this.name = name;
    this.skipped = skipped;
    InputStream in = new BufferedInputStream(bytes);
    in.mark(GZIP.length);
    boolean gzip = Arrays.equals(in.readNBytes(GZIP.length), GZIP);
    in.reset();
    this.reader = new InputStreamReader(gzip ? new GZIPInputStream(in, MAX_LINE) : in, UTF_8);
  }

  /// The first request, or null if the log has none.
  ///
  /// @throws LogException if it has lines, and none is a log's
  Line.@Nullable Request first() {
    String unreadable = null;
    boolean readable = false;
    for (String text = nextLine(); text != null; text = nextLine()) {
      Line line = parse(text.replace("\uFEFF", ""));
      if (line instanceof Line.Request request) {
        return request;
      }
      readable |= line == Skip.NO_REQUEST || line == Skip.NO_PATH;
      if (unreadable == null && line != Skip.BLANK) {
        unreadable = "Line %d is: %s".formatted(number, Skipped.shortened(text));
      }
    }
    if (unreadable != null && !readable) {
      throw new LogException(
          "%s has no line that can be read. %s\nSluice reads these forms, which begin with an IP address:\n%s"
              .formatted(name, unreadable, Format.EXAMPLES));
    }
    return null;
  }

  /// The next request, or null at the end.
  Line.@Nullable Request next() {
    for (String text = nextLine(); text != null; text = nextLine()) {
      if (parse(text) instanceof Line.Request request) {
        return request;
      }
    }
    return null;
  }

  private Line parse(String text) {
    Line line = text.length() > MAX_LINE ? Skip.TOO_LONG : parser.parse(text);
    if (line instanceof Skip skip) {
      skipped.add(skip, name, number, text);
    }
    return line;
  }

  /// Unlike `BufferedReader`, this keeps only the beginning of an endless line.
  private @Nullable String nextLine() {
    int end = chunk.indexOf('\n', at);
    while (end < 0) {
      String begun = chunk.substring(at, Math.min(chunk.length(), at + MAX_LINE + 1));
      int read = read();
      if (read < 0 && begun.isEmpty()) {
        return null;
      }
      chunk = begun.concat(read < 0 ? "\n" : new String(buffer, 0, read));
      at = 0;
      end = chunk.indexOf('\n', begun.length());
    }
    String line = chunk.substring(at, end).strip();
    at = end + 1;
    number++;
    return line;
  }

  private int read() {
    try {
      return cutShort ? -1 : reader.read(buffer);
    } catch (EOFException _) {
      cutShort = true;
      return -1;
    } catch (IOException e) {
      throw new LogException(name + " cannot be read after line " + number + ": " + e.getMessage());
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
