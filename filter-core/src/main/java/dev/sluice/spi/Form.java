package dev.sluice.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.rule.Paths;
import dev.sluice.internal.rule.TypedNames;
import dev.sluice.internal.rule.UnreadableRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A URL-encoded form, for [ServerRequest#formField]. An adapter reads the body into one, and gives
/// the application the same [#bytes].
///
/// A form of over 2 MB or 10,000 fields cannot be read. The methods then throw an unchecked
/// exception, which the adapter lets through, and Sluice refuses the request.
public final class Form {
  /// The size of the largest form.
  public static final int MAX_BYTES = 2 << 20;

  private static final int MAX_FIELDS = 10_000;
  private static final String TYPE = "application/x-www-form-urlencoded";
  // A login fits. To ask for more at once, the JDK clears a buffer of 16 kB.
  private static final int USUAL_BYTES = 512;

  // As they came, with one char for each byte, since the charset is not yet known.
  private record Field(String name, String value) {
    /// Servers pass over a field that is badly encoded, where they do not refuse the request.
    boolean isWellEncoded() {
      return Paths.isWellEncoded(name) && Paths.isWellEncoded(value);
    }
  }

  private final byte[] bytes;
  private final Charset stated;
  private final List<Field> fields = new ArrayList<>();

  private Form(byte[] bytes, Charset stated) {
    this.bytes = bytes;
    this.stated = stated;
    if (bytes.length > MAX_BYTES) {
      throw UnreadableRequest.formTooLarge(true);
    }
    String text = new String(bytes, ISO_8859_1);
    for (int from = 0, to, count = 1; from <= text.length(); from = to + 1, count++) {
      if (count > MAX_FIELDS) {
        throw UnreadableRequest.formTooLarge(true);
      }
      to = endOf(text, '&', from, text.length());
      int equals = endOf(text, '=', from, to);
      Field field =
          new Field(text.substring(from, equals), text.substring(Math.min(equals + 1, to), to));
      if (from < to && field.isWellEncoded()) {
        fields.add(field);
      }
    }
  }

  private static int endOf(String text, char mark, int from, int to) {
    int at = text.indexOf(mark, from, to);
    return at < 0 ? to : at;
  }

  /// Whether a body of this `Content-Type` is such a form.
  public static boolean isType(@Nullable String contentType) {
    return contentType != null
        && contentType.stripLeading().regionMatches(true, 0, TYPE, 0, TYPE.length());
  }

  /// Reads a body to its end, given the charset that the request states, if it does.
  public static Form read(InputStream body, @Nullable String charset) {
    try {
      Charset stated = charset == null ? ISO_8859_1 : Charset.forName(charset);
      byte[] head = body.readNBytes(USUAL_BYTES);
      byte[] rest = body.readNBytes(head.length < USUAL_BYTES ? 0 : MAX_BYTES);
      return new Form(
          ByteBuffer.allocate(head.length + rest.length).put(head).put(rest).array(), stated);
    } catch (IOException | IllegalArgumentException e) {
      throw new UnreadableRequest(400, "The form could not be read.", e instanceof IOException);
    }
  }

  /// A query string, which has the same syntax.
  public static Form ofQuery(String rawQuery) {
    return new Form(rawQuery.getBytes(UTF_8), ISO_8859_1);
  }

  private static byte[] unescaped(String text) {
    boolean plain = text.indexOf('%') < 0 && text.indexOf('+') < 0;
    return (plain ? text : URLDecoder.decode(text, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  /// The body as it came. Do not change it.
  public byte[] bytes() {
    return bytes;
  }

  /// The first value of a field, as Sluice counts by it.
  public @Nullable String field(String name) {
    String first = null;
    // All names are decoded, or a decoy that only the stated charset shows could hide the real one.
    for (Field field : fields) {
      if (TypedNames.decode(unescaped(field.name), stated).equals(name) && first == null) {
        first = TypedNames.decode(unescaped(field.value), stated);
      }
    }
    return first;
  }

  /// Every field in order, as an application that chose this charset reads them.
  public Map<String, List<String>> fields(Charset charset) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    for (Field field : fields) {
      all.computeIfAbsent(new String(unescaped(field.name), charset), _ -> new ArrayList<>())
          .add(new String(unescaped(field.value), charset));
    }
    return all;
  }
}
