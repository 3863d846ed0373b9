package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A Lua script, and the digest by which Redis knows it.
record Script(String source, String digest) {
  private static final Pattern INCLUDE = Pattern.compile("-- include (\\S+)");

  private static final Pattern CONSTANTS = Pattern.compile("(?m)^local ([A-Z_, ]+) = (.+)$");
  private static final Pattern NAME = Pattern.compile("\\b[A-Z_]+\\b");

  /// Reads a script's text from beside this class. A line `-- include NAME` stands for that file.
  static String text(String name) {

    try (InputStream in = Script.class.getResourceAsStream(name)) {
      return INCLUDE
          .matcher(new String(requireNonNull(in, name).readAllBytes(), UTF_8))
          .replaceAll(line -> Matcher.quoteReplacement("\n" + text(line.group(1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Script of(String text) {
    String source = withConstantsInPlace(text);
    return new Script(source, Base16.digest(source.getBytes(UTF_8)));
  }

  /// Writes the value of each `local` in capitals where it is used. Lua would otherwise allocate
  /// for it on every run, which is a tenth of what a lone call costs Redis.
  private static String withConstantsInPlace(String text) {
    Map<String, String> values = new HashMap<>();
    for (MatchResult line : CONSTANTS.matcher(text).results().toList()) {
      String[] names = line.group(1).split(", ", -1);
      String[] written = line.group(2).split(", ", -1);
      for (int i = 0; i < names.length; i++) {
        values.put(names[i], "(" + written[i] + ")");
      }
    }
    return NAME.matcher(CONSTANTS.matcher(text).replaceAll(""))
        .replaceAll(
            name -> Matcher.quoteReplacement(values.getOrDefault(name.group(), name.group())));
  }
}
