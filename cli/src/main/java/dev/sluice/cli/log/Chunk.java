package dev.sluice.cli.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.IpAddress;
import dev.sluice.spi.ServerRequest;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/// Some bytes of a log, read in place: a string for each line would cost more than its parsing.
final class Chunk {
  /// How many bytes the array must have beyond the chunk, so that [#word] can start anywhere.
  static final int SLACK = Long.BYTES;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  final byte[] bytes;
  final int length;

  // One character for each byte: the JDK's fast search works on strings, not on arrays.
  private final String chars;

  Chunk(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
    this.chars = new String(bytes, 0, length, ISO_8859_1);
  }

  /// Where an ASCII character first stands in `[from, to)`, or `to`.
  int find(char wanted, int from, int to) {
    int found = from < to ? chars.indexOf(wanted, from, to) : -1;
    return found < 0 ? to : found;
  }

  /// Eight bytes, with the first one lowest.
  long word(int at) {
    return (long) WORD.get(bytes, at);
  }

  /// The number that two digits spell, or -1.
  int twoDigits(int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }

  @Nullable IpAddress address(int from, int to) {
    return ServerRequest.parseAddress(chars, from, to);
  }

  String text(int from, int to) {
    return new String(bytes, from, to - from, UTF_8);
  }

  /// The same, quicker, for bytes that are known to be ASCII.
  String ascii(int from, int to) {
    return chars.substring(from, to);
  }
}
