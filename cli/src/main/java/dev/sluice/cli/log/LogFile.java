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
  private static final int READ_BYTES = 32 << 10;
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};

  final String name;
  final LineParser parser = new LineParser();

  /// Whether a gzip stream broke off.
  boolean cutShort;

  private final InputStream in;
  private final Skipped skipped;
  // Room for the longest line in any script. It begins with the bytes that follow the chunk.
  private final byte[] buffer = new byte[4 * MAX_LINE];
  private int buffered;
  // Some whole lines.
  private String chunk = "";
  private int at;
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

  private @Nullable String nextLine() {
    if (at >= chunk.length() && !nextChunk()) {
      return null;
    }
    int end = chunk.indexOf('\n', at);
    end = end < 0 ? chunk.length() : end;
    String line = chunk.substring(at, end).strip();
    at = end + 1;
    number++;
    return line;
  }

  /// Reads on to a line's end, or the log's. Unlike `BufferedReader`, it keeps only the beginning
  /// of an endless line.
  private boolean nextChunk() {
    int end = 0;
    while (end == 0) {
      int from = Math.min(buffered, buffer.length - READ_BYTES);
      int read = read(from);
      if (read < 0) {
        end = buffered;
        break;
      }
      buffered = from + read;
      for (int i = buffered; end == 0 && i > from; i--) {
        end = buffer[i - 1] == '\n' ? i : 0;
      }
    }
    chunk = new String(buffer, 0, end, UTF_8);
    at = 0;
    buffered -= end;
    System.arraycopy(buffer, end, buffer, 0, buffered);
    return end > 0;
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
