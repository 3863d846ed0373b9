package dev.sluice.cli.log;

import dev.sluice.cli.log.Line.Skip;
import dev.sluice.spi.IpAddress;
import dev.sluice.spi.ServerRequest;
import org.jspecify.annotations.Nullable;

/// Reads lines of every [Format], as Tomcat, Jetty, nginx and Apache write them. It is for one
/// thread.
final class LineParser {
  private static final @Nullable IpAddress LOOPBACK = ServerRequest.parseAddress("127.0.0.1", 0, 9);

  private final Timestamps timestamps = new Timestamps();

  private boolean keepsQuery = true;
  private boolean keepsAgent = true;

  /// See [Logs#keep].
  void keep(boolean query, boolean agent) {
    keepsQuery = query;
    keepsAgent = agent;
  }

  /// Reads the line in `[start, end)`.
  Line parse(Chunk chunk, int start, int end) {
    byte[] bytes = chunk.bytes;
    while (start < end && isSpace(bytes[end - 1])) {
      end--;
    }
    while (start < end && isSpace(bytes[start])) {
      start++;
    }
    int peerEnd = chunk.find(' ', start, end);
    int identEnd = chunk.find(' ', peerEnd + 1, end);
    int request = requestQuote(chunk, identEnd, end);
    int time = request - 2 - Timestamps.LENGTH;
    if (request == end || time - 2 < identEnd || bytes[time - 2] != ' ' || bytes[time - 1] != '[') {
      return start == end ? Skip.BLANK : Skip.UNREADABLE;
    }
    long second = timestamps.at(chunk, time);
    int requestEnd = closingQuote(chunk, request, end);
    int status = status(chunk, requestEnd + 2, end);
    if (second == Timestamps.NONE || status < 0) {
      return Skip.UNREADABLE;
    }
    IpAddress peer = peer(chunk, start, peerEnd);
    if (peer == null) {
      return Skip.NO_ADDRESS;
    }
    int methodEnd = RequestLine.methodEnd(bytes, request + 1, requestEnd);
    if (methodEnd < 0) {
      return Skip.NO_REQUEST;
    }
    RequestLine asked = RequestLine.of(chunk, request + 1, methodEnd, requestEnd, keepsQuery);
    if (asked == null) {
      return Skip.NO_PATH;
    }

    int fields = 0;
    String referrer = null;
    String agent = null;
    String forwardedFor = null;
    int at = chunk.find(' ', requestEnd + 6, end);
    for (; fields < 3 && at + 1 < end && bytes[at + 1] == '"'; fields++) {
      int close = closingQuote(chunk, at + 1, end);
      String value = keepsAgent || fields == 2 ? value(chunk, at + 2, close) : null;
      referrer = fields == 0 ? value : referrer;
      agent = fields == 1 ? value : agent;
      forwardedFor = fields == 2 ? value : forwardedFor;
      at = close + 1;
    }
    return new Line.Request(
        second,
        peer,
        user(chunk, identEnd + 1, time - 2),
        asked.method(),
        asked.path(),
        asked.rawQuery(),
        status,
        fields == 3 ? Format.FORWARDED : fields == 2 ? Format.COMBINED : Format.COMMON,
        referrer,
        agent,
        forwardedFor);
  }

  /// A host name will not do: all of them would be one client to the rules.
  private static @Nullable IpAddress peer(Chunk chunk, int from, int to) {
    IpAddress address = chunk.address(from, to);
    return address == null && chunk.text(from, to).equals("unix:") ? LOOPBACK : address;
  }

  private static boolean isSpace(byte b) {
    return b <= ' ' && Character.isWhitespace(b);
  }

  /// A client chooses its user name, which may hold spaces and brackets, but no bare quote.
  private static int requestQuote(Chunk chunk, int from, int end) {
    int quote = from;
    do {
      quote = chunk.find('"', quote + 1, end);
    } while (quote < end && (chunk.bytes[quote - 1] != ' ' || chunk.bytes[quote - 2] != ']'));
    return quote;
  }

  /// Jetty escapes nothing, so a quote ends a field only if a space follows.
  private static int closingQuote(Chunk chunk, int opening, int end) {
    int quote = opening;
    do {
      quote = chunk.find('"', quote + 1, end);
    } while (quote < end - 1 && (chunk.bytes[quote + 1] != ' ' || isEscaped(chunk.bytes, quote)));
    return quote;
  }

  private static boolean isEscaped(byte[] bytes, int quote) {
    int first = quote;
    while (bytes[first - 1] == '\\') {
      first--;
    }
    return (quote - first) % 2 == 1;
  }

  /// The number that three digits before a space spell, or -1.
  private static int status(Chunk chunk, int at, int end) {
    if (at + 3 >= end || chunk.bytes[at + 3] != ' ') {
      return -1;
    }
    int high = chunk.twoDigits(at);
    int last = chunk.bytes[at + 2] - '0';
    return high < 0 || last < 0 || last > 9 ? -1 : high * 10 + last;
  }

  private static @Nullable String user(Chunk chunk, int from, int to) {
    // Apache writes an empty name as two quotes.
    boolean empty = to == from + 2 && chunk.bytes[from] == '"' && chunk.bytes[from + 1] == '"';
    return empty ? null : value(chunk, from, to);
  }

  private static @Nullable String value(Chunk chunk, int from, int to) {
    boolean absent = to <= from || (to == from + 1 && chunk.bytes[from] == '-');
    return absent ? null : Escapes.undo(chunk.text(from, to));
  }
}
