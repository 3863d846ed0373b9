package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A Lua script, and the digest by which Redis knows it.
record Script(String source, String digest) {
  private static final Pattern INCLUDE = Pattern.compile("-- include (\\S+)");

  /// Reads a script from beside this class. A line `-- include NAME` stands for that file.
  static Script read(String name) {
    return of(text(name));
  }

  private static String text(String name) {
    try (InputStream in = Script.class.getResourceAsStream(name)) {
      return INCLUDE
          .matcher(new String(requireNonNull(in, name).readAllBytes(), UTF_8))
          .replaceAll(line -> Matcher.quoteReplacement(text(line.group(1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Script of(String source) {
    return new Script(source, Base16.digest(source.getBytes(UTF_8)));
  }
}
