package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.ServerRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// What a logged `GET /a?b=c HTTP/1.1` asks for.
///
/// @param path decoded, as rules see it
record RequestLine(String method, String path, @Nullable String rawQuery) {
  private static final Pattern ORIGIN = Pattern.compile("(?i)https?://[^/?]*+");
  private static final long GET = wordOf("GET ");
  private static final long HTTP = wordOf(" HTTP/");
  private static final boolean[] PLAIN = new boolean[256];

  static {
    for (int c = 0; c < 128; c++) {
      PLAIN[c] = Character.isLetterOrDigit(c) || "/.-_".indexOf(c) >= 0;
    }
  }

  private static long wordOf(String text) {
    return new Chunk((text + "\0".repeat(Long.BYTES)).getBytes(UTF_8), 0).word(0);
  }

  /// The space after the method, or -1 if this is no request line.
  static int methodEnd(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      byte c = bytes[i];
      if ((c < 'A' || c > 'Z') && (c < 'a' || c > 'z') && (c != '-' || i == from)) {
        return c == ' ' && i > from ? i : -1;
      }
    }
    return -1;
  }

  /// Reads `[from, to)`, or returns null if it asks for something other than a path. The query may
  /// be left out unless it is wanted.
  static @Nullable RequestLine of(Chunk chunk, int from, int methodEnd, int to, boolean withQuery) {
    String method = (int) chunk.word(from) == GET ? "GET" : chunk.text(from, methodEnd);
    int start = methodEnd + 1;
    int space = to - 1;
    while (chunk.bytes[space] != ' ') {
      space--;
    }
    // The shift leaves six bytes to compare.
    int end = space >= start && chunk.word(space) << 16 == HTTP << 16 ? space : to;
    int pathEnd = plainPathEnd(chunk.bytes, start);
    if (pathEnd == end || (pathEnd >= 0 && chunk.bytes[pathEnd] == '?')) {
      String query =
          pathEnd == end || !withQuery ? null : Escapes.undo(chunk.text(pathEnd + 1, end));
      return new RequestLine(method, chunk.ascii(start, pathEnd), query);
    }
    return decoded(method, Escapes.undo(chunk.text(start, end)));
  }

  /// Most paths need no decoding or tidying. Returns where such a one ends, or else -1.
  private static int plainPathEnd(byte[] bytes, int from) {
    if (bytes[from] != '/') {
      return -1;
    }
    int at = from + 1;
    for (; PLAIN[bytes[at] & 0xff]; at++) {
      // A slash or a dot, which differ in the last bit, after a slash; with no branch to
      // mispredict.
      if (((bytes[at - 1] ^ '/') | ((bytes[at] | 1) ^ '/')) == 0) {
        return -1;
      }
    }
    return at > from + 1 && bytes[at - 1] == '/' ? -1 : at;
  }

  private static @Nullable RequestLine decoded(String method, String target) {
    if (target.isEmpty() || target.charAt(0) != '/') {
      Matcher origin = ORIGIN.matcher(target);
      return origin.lookingAt() ? decoded(method, "/" + target.substring(origin.end())) : null;
    }
    int query = target.indexOf('?');
    String path = ServerRequest.decodePath(query < 0 ? target : target.substring(0, query));
    return new RequestLine(
        method, ServerRequest.withoutDots(path), query < 0 ? null : target.substring(query + 1));
  }
}
