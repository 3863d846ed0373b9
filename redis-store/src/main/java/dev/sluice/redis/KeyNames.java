package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.Key;
import dev.sluice.spi.StoreSettings;
import java.net.URLEncoder;
import java.util.HexFormat;

/** The names of the keys in Redis. They are part of the stored format: see docs/redis.md. */
final class KeyNames {
  private static final int FORMAT = 1;
  private static final int HASH_BYTES = 16;
  private static final int MAX_NAME_LENGTH = 64;

  private final String prefix;

  KeyNames(String namespace) {
    this.prefix = "sluice:" + FORMAT + ":" + StoreSettings.checkName(namespace) + ":{";
  }

  /** What the names of all of a rule's keys with this hash tag start with. */
  String ofRule(String tag, String rule) {
    return prefix + tag + "}:" + rule + ":";
  }

  /** The key by which a node sees that a shard still has its data. No rule's key is so short. */
  String marker(String tag) {
    return prefix + tag + "}:marker";
  }

  static String hash(String text) {
    return HexFormat.of().formatHex(Key.sha256(text), 0, HASH_BYTES);
  }

  /** A name from the configuration, short and free of colons and braces, yet still its own. */
  static String safe(String name) {
    String escaped = URLEncoder.encode(name, UTF_8);
    return escaped.length() <= MAX_NAME_LENGTH
        ? escaped
        : escaped.substring(0, MAX_NAME_LENGTH / 2) + "~" + hash(name);
  }
}
