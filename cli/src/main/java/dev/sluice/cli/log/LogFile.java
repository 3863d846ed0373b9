package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.log.Line.Skip;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/// One log, plain or gzip, read a request at a time.
final class LogFile implements Closeable {
  private static final int MAX_LINE = 64 << 10;
  // Of a longer line, enough to see that it is one.
  private static final int KEPT_BYTES = MAX_LINE + 1;
  private static final int READ_BYTES = 64 << 10;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};

  final String name;
  final LineParser parser = new LineParser();

  /// Whether a gzip stream broke off.
  boolean cutShort;

  private final InputStream in;
  private final Skipped skipped;
  private final byte[] buffer = new byte[KEPT_BYTES + READ_BYTES + Chunk.SLACK];
  private Chunk chunk = new Chunk(buffer, 0);
  // The latest line, and where the next begins.
  private int start;
  private int end;
  private int next;
  private long number;

  LogFile(String name, InputStream bytes, Skipped skipped) throws IOException {
    this.name = name;
    this.skipped = skipped;
    InputStream marked = new BufferedInputStream(bytes);
    marked.mark(GZIP.length);
    boolean gzip = Arrays.equals(marked.readNBytes(GZIP.length), GZIP);
    marked.reset();
    this.in = gzip ? new GZIPInputStream(marked, MAX_LINE) : marked;
  }

  /// The first request, or null if the log has none.
  ///
  /// @throws LogException if it has lines, and none is a log's
  Line.@Nullable Request first() {
    String unreadable = null;
    boolean readable = false;
    while (nextLine()) {
      int marked = Math.min(end, start + BYTE_ORDER_MARK.length);
      if (Arrays.equals(buffer, start, marked, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)) {
        start = marked;
      }
      Line line = parse();
      if (line instanceof Line.Request request) {
        return request;
      }
      readable |= line == Skip.NO_REQUEST || line == Skip.NO_PATH;
      if (unreadable == null && line != Skip.BLANK) {
        unreadable = "Line %d is: %s".formatted(number, Skipped.shortened(text()));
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
    while (nextLine()) {
      if (parse() instanceof Line.Request request) {
        return request;
      }
    }
    return null;
  }

  private Line parse() {
    Line line = end - start > MAX_LINE ? Skip.TOO_LONG : parser.parse(chunk, start, end);
    if (line instanceof Skip skip) {
      skipped.add(skip, name, number, text());
    }
    return line;
  }

  private String text() {
    return chunk.text(start, end).strip();
  }

  private boolean nextLine() {
    start = next;
    end = chunk.find('\n', start, chunk.length);
    if (end == chunk.length && !readRestOfLine()) {
      return false;
    }
    next = Math.min(end + 1, chunk.length);
    number++;
    return true;
  }

  /// Begins a new chunk with the line, and returns false if the log has ended. Unlike
  /// `BufferedReader`, it keeps only the beginning of an endless line.
  private boolean readRestOfLine() {
    int length = chunk.length - start;
    System.arraycopy(buffer, start, buffer, 0, length);
    start = 0;
    next = 0;
    for (end = length; end == length; ) {
      int from = Math.min(length, KEPT_BYTES);
      int read = read(from);
      if (read < 0) {
        break;
      }
      length = from + read;
      for (end = from; end < length && buffer[end] != '\n'; ) {
        end++;
      }
    }
    chunk = new Chunk(buffer, length);
    return length > 0;
  }

  private int read(int into) {
    try {
      return cutShort ? -1 : in.read(buffer, into, READ_BYTES);
    } catch (EOFException _) {
      cutShort = true;
      return -1;
    } catch (IOException e) {
      throw new LogException(name + " cannot be read after line " + number + ": " + e.getMessage());
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
