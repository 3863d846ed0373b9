package dev.sluice.internal.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Reads the `name=value` pairs of a query or a cookie header.
final class Pairs {
  private Pairs() {}

  /// Every value of a name, in order; a bare name has an empty one. It decodes no other name's
  /// value.
  static List<String> valuesOf(
      String name, String pairs, char separator, UnaryOperator<String> decode) {
    List<String> values = new ArrayList<>(1);
    for (int from = 0, to; from < pairs.length(); from = to + 1) {
      to = pairs.indexOf(separator, from);
      to = to < 0 ? pairs.length() : to;
      int equals = pairs.indexOf('=', from, to);
      equals = equals < 0 ? to : equals;
      // Decoding never lengthens a name.
      if (equals - from >= name.length()
          && decode.apply(pairs.substring(from, equals)).equals(name)) {
        values.add(decode.apply(pairs.substring(Math.min(equals + 1, to), to)));
      }
    }
    return values;
  }
}
