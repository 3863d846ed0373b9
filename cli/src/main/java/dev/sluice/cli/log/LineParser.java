package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.log.Line.Skip;
import dev.sluice.spi.ServerRequest;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads lines of every [Format], as Tomcat, Jetty, nginx and Apache write them. It is for one
/// thread.
public final class LineParser {
  private static final Pattern ORIGIN = Pattern.compile("(?i)https?://[^/?]*+");
  private static final Pattern ESCAPE =
      Pattern.compile("(?:\\\\x\\p{XDigit}{2})++|\\\\u\\p{XDigit}{4}|\\\\[\\\\\"nrt]");

  private final Timestamps timestamps = new Timestamps();
  private final Recent peers = new Recent(LineParser::peer);

  private boolean keepsAgent = true;

  private String line = "";
  // Just past what has been read.
  private int at;

  /// Leaves out the referrer and the user agent from now on: they are half of a log.
  void dropAgent() {
    keepsAgent = false;
  }

  /// Reads a line that has no line end.
  public Line parse(String text) {
    line = text;
    int peerEnd = line.indexOf(' ');
    int identEnd = line.indexOf(' ', peerEnd + 1);
    // A client chooses its user name, which may hold spaces and brackets, but no bare quote.
    int timeEnd = line.indexOf("] \"");
    int time = timeEnd - Timestamps.LENGTH;
    if (identEnd < 0 || time - 2 < identEnd || !line.startsWith(" [", time - 2)) {
      return line.isBlank() ? Skip.BLANK : Skip.UNREADABLE;
    }
    long second = timestamps.at(line, time);
    at = timeEnd + 1;
    int request = quoted();
    int requestEnd = at - 1;
    int status = line.startsWith(" ", at) ? digits(line, at + 1, 3) : -1;
    if (second == Timestamps.NONE || status < 0 || !line.startsWith(" ", at + 4)) {
      return Skip.UNREADABLE;
    }
    String peer = peers.of(line, 0, peerEnd);
    if (peer == null) {
      return Skip.NO_ADDRESS;
    }
    int methodEnd = methodEnd(request, requestEnd);
    String target = methodEnd < 0 ? null : target(methodEnd + 1, requestEnd);
    if (target == null) {
      return methodEnd < 0 ? Skip.NO_REQUEST : Skip.NO_PATH;
    }
    int query = target.indexOf('?');
    String path = ServerRequest.decodePath(query < 0 ? target : target.substring(0, query));

    int sizeEnd = line.indexOf(' ', at + 5);
    at = sizeEnd < 0 ? line.length() : sizeEnd;
    String referrer = header(quoted(), keepsAgent);
    int agentStart = quoted();
    String agent = header(agentStart, keepsAgent);
    int forwardedStart = quoted();
    return new Line.Request(
        second,
        peer,
        // Apache writes an empty name as two quotes.
        line.startsWith("\"\" [", identEnd + 1) ? null : value(identEnd + 1, time - 2),
        method(request, methodEnd),
        ServerRequest.withoutDots(path),
        query < 0 ? null : target.substring(query + 1),
        status,
        forwardedStart >= 0 ? Format.FORWARDED : agentStart >= 0 ? Format.COMBINED : Format.COMMON,
        referrer,
        agent,
        header(forwardedStart, true));
  }

  /// Moves past a space and a quoted field, and returns where its text starts; -1 if none comes.
  /// Jetty escapes nothing, so a quote ends a field only if a space follows.
  private int quoted() {
    if (!line.startsWith(" \"", at)) {
      return -1;
    }
    int start = at + 2;
    int end = line.indexOf('"', start);
    while (end >= 0 && end < line.length() - 1 && (line.charAt(end + 1) != ' ' || escaped(end))) {
      end = line.indexOf('"', end + 1);
    }
    at = (end < 0 ? line.length() : end) + 1;
    return start;
  }

  private boolean escaped(int quote) {
    int first = quote;
    while (line.charAt(first - 1) == '\\') {
      first--;
    }
    return (quote - first) % 2 == 1;
  }

  /// The value of the field that has just been passed.
  private @Nullable String header(int start, boolean wanted) {
    return start < 0 || !wanted ? null : value(start, at - 1);
  }

  private @Nullable String value(int start, int end) {
    boolean absent = end <= start || (end == start + 1 && line.charAt(start) == '-');
    return absent ? null : unescape(line.substring(start, end));
  }

  private String method(int start, int end) {
    return end == start + 3 && line.startsWith("GET", start) ? "GET" : line.substring(start, end);
  }

  private int methodEnd(int start, int end) {
    for (int i = start; i < end; i++) {
      char c = line.charAt(i);
      if ((c < 'A' || c > 'Z') && (c < 'a' || c > 'z') && (c != '-' || i == start)) {
        return c == ' ' && i > start ? i : -1;
      }
    }
    return -1;
  }

  /// The path and query that a request line asks for, or null if it asks for something else.
  private @Nullable String target(int start, int end) {
    int space = line.lastIndexOf(' ', end - 1);
    boolean hasVersion = space >= start && line.startsWith("HTTP/", space + 1);
    String target = unescape(line.substring(start, hasVersion ? space : end));
    if (target.startsWith("/")) {
      return target;
    }
    Matcher origin = ORIGIN.matcher(target);
    return origin.lookingAt() ? "/" + target.substring(origin.end()) : null;
  }

  /// The address in the first field, or null. All host names would be one client to the rules.
  private static @Nullable String peer(String field) {
    if (field.equals("unix:")) {
      return "";
    }
    try {
      int zone = field.indexOf('%');
      String address = zone < 0 ? field : field.substring(field.startsWith("[") ? 1 : 0, zone);
      InetAddress _ = InetAddress.ofLiteral(address);
      // The JDK takes a bare number too.
      return address.indexOf('.') > 0 || address.indexOf(':') >= 0 ? address : null;
    } catch (IllegalArgumentException _) {
      return null;
    }
  }

  private static String unescape(String text) {
    return text.indexOf('\\') < 0
        ? text
        : ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(meaning(found)));
  }

  private static String meaning(MatchResult found) {
    String escape = found.group();
    return switch (escape.charAt(1)) {
      case 'x' -> new String(HexFormat.of().withPrefix("\\x").parseHex(escape), UTF_8);
      case 'u' -> Character.toString(HexFormat.fromHexDigits(escape, 2, 6));
      default -> escape.translateEscapes();
    };
  }

  /// The number that so many digits spell, or -1.
  static int digits(String text, int at, int count) {
    int value = 0;
    for (int i = at; i < at + count; i++) {
      int digit = i < text.length() ? text.charAt(i) - '0' : -1;
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
