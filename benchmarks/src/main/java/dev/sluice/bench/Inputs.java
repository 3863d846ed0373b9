package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Base64;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keys and addresses to time with. Each call makes a fresh string, as a container does. */
final class Inputs {
  static final int CLIENTS = 10_000;

  private Inputs() {}

  /** A key that looks like an IPv4 address, and is different for each number below 2^40. */
  static String key(long number) {
    return (10 + (number >>> 24))
        + "."
        + ((number >>> 16) & 255)
        + "."
        + ((number >>> 8) & 255)
        + "."
        + (number & 255);
  }

  /** Public addresses as a container spells them, every other one IPv6, each in its own network. */
  static byte[][] addresses() {
    SplittableRandom random = new SplittableRandom(1);
    byte[][] addresses = new byte[CLIENTS][];
    for (int i = 0; i < CLIENTS; i++) {
      String text =
          i % 2 == 0
              ? random.nextInt(11, 100)
                  + "."
                  + random.nextInt(256)
                  + "."
                  + random.nextInt(256)
                  + "."
                  + random.nextInt(256)
              : "2001:"
                  + random
                      .ints(7, 0, 65_536)
                      .mapToObj(Integer::toHexString)
                      .collect(Collectors.joining(":"));
      addresses[i] = text.getBytes(ISO_8859_1);
    }
    return addresses;
  }

  /** So many address ranges, scattered among the clients but holding hardly any. */
  static String ranges(int count) {
    SplittableRandom random = new SplittableRandom(3);
    return IntStream.range(0, count)
        .mapToObj(i ->
            i % 2 == 0
                ? key(random.nextLong(90L << 24)) + "/30"
                : "2001:%x:%x::/48".formatted(random.nextInt(65_536), random.nextInt(65_536)))
        .collect(Collectors.joining(","));
  }

  /** One random token of so many characters for each client. */
  static byte[][] tokens(int length) {
    SplittableRandom random = new SplittableRandom(2);
    byte[][] tokens = new byte[CLIENTS][];
    for (int i = 0; i < CLIENTS; i++) {
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      tokens[i] = Arrays.copyOf(Base64.getUrlEncoder().encode(bytes), length);
    }
    return tokens;
  }
}
