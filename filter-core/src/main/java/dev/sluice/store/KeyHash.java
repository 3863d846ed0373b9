package dev.sluice.store;

/**
 * SipHash-1-3 under a secret seed, so that a client can neither aim at a slot nor collide with
 * another's key. The message is the text's UTF-16 code units.
 */
final class KeyHash {
  private final long seed0;
  private final long seed1;

  KeyHash(long seed0, long seed1) {
    this.seed0 = seed0;
    this.seed1 = seed1;
  }

  /** Hashes the eight bytes of {@code scope}, then the text. */
  long of(long scope, String text) {
    long v0 = seed0 ^ 0x736f6d6570736575L;
    long v1 = seed1 ^ 0x646f72616e646f6dL;
    long v2 = seed0 ^ 0x6c7967656e657261L;
    long v3 = seed1 ^ 0x7465646279746573L;
    int length = text.length();
    int words = length / 4;
    // One round each for the scope, the whole words and the last word, then three to finish.
    long word = scope;
    for (int round = 0; round < words + 5; round++) {
      v3 ^= word;
      v0 += v1;
      v2 += v3;
      v1 = Long.rotateLeft(v1, 13) ^ v0;
      v3 = Long.rotateLeft(v3, 16) ^ v2;
      v0 = Long.rotateLeft(v0, 32) + v3;
      v2 += v1;
      v1 = Long.rotateLeft(v1, 17) ^ v2;
      v3 = Long.rotateLeft(v3, 21) ^ v0;
      v2 = Long.rotateLeft(v2, 32);
      v0 ^= word;
      if (round < words) {
        word = wordAt(text, round * 4);
      } else if (round == words) {
        word = lastWord(text, words * 4);
      } else {
        v2 ^= round == words + 1 ? 0xff : 0;
        word = 0;
      }
    }
    return v0 ^ v1 ^ v2 ^ v3;
  }

  private static long wordAt(String text, int at) {
    return text.charAt(at)
        | ((long) text.charAt(at + 1) << 16)
        | ((long) text.charAt(at + 2) << 32)
        | ((long) text.charAt(at + 3) << 48);
  }

  private static long lastWord(String text, int at) {
    long word = (Long.BYTES + 2L * text.length()) << 56;
    for (int i = at; i < text.length(); i++) {
      word |= (long) text.charAt(i) << (16 * (i - at));
    }
    return word;
  }
}
