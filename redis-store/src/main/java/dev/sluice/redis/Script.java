package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// A Lua script, and the digest by which Redis knows it.
record Script(String source, String digest) {
  /// Reads a script from beside this class.
  static Script read(String name) {
    try (InputStream in = Script.class.getResourceAsStream(name)) {
      return of(new String(requireNonNull(in, name).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Script of(String source) {
    return new Script(source, Base16.digest(source.getBytes(UTF_8)));
  }
}
