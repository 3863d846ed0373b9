package dev.sluice.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/**
 * SipHash-1-3 under a secret seed, so that a client can neither aim at a slot nor collide with
 * another's key. The message is eight bytes of scope and then the key.
 *
 * <p>A hash's top 11 bits pick the stripe, and its top 36 the slot. Each of a key's states changes
 * only the low 28, so they lie side by side.
 */
public final class KeyHash {
  // Mixed into the scope, so that keys that are encoded differently cannot spell one message.
  private static final long UTF8 = 1;
  private static final long BITS = 2;

  // Beyond so many letters, copying the text out as bytes is quicker than reading it in place.
  private static final int SHORT = 64;

  static final int STRIPE_BITS = 11;
  private static final int STATE_BITS = 28;

  private final long seed0;
  private final long seed1;

  public KeyHash(Random seeds) {
    this(seeds.nextLong(), seeds.nextLong());
  }

  KeyHash(long seed0, long seed1) {
    this.seed0 = seed0;
    this.seed1 = seed1;
  }

  /**
   * What the table knows one of a key's states by. The low bit is set, as 0 marks an empty slot.
   */
  static long slot(long hash, long stateId) {
    return (hash ^ (stateId & ((1L << STATE_BITS) - 1))) | 1;
  }

  long seed0() {
    return seed0;
  }

  long seed1() {
    return seed1;
  }

  /** Whether two hashes or slots are of one key. Two keys pass for one once in 2^36. */
  static boolean ofOneKey(long one, long other) {
    return (one ^ other) >>> STATE_BITS == 0;
  }

  /** Picks one of a power of two of stripes. */
  static int stripe(long hash, int stripes) {
    return (int) (hash >>> (Long.SIZE - STRIPE_BITS)) & (stripes - 1);
  }

  /** Picks one of any number of slots. Each odd {@code order} puts the keys in another order. */
  static int home(long hash, long order, int slots) {
    return (int) (((((hash >>> STATE_BITS) * order) >>> 32) * slots) >>> 32);
  }

  /** Hashes a charge's rule and key. */
  public long of(Charge charge) {
    Key key = charge.key();
    return of(charge.policy(), key.kind(), key.identity());
  }

  long of(Policy policy, Key.Kind kind, Object identity) {
    long scope = policy.ruleId() + Long.rotateLeft(kind.id(), 32);
    return identity instanceof String text ? of(scope, text) : of(scope, (Key.Bits) identity);
  }

  /** Nearly all keys are short and ISO-8859-1, and need no copy. Others go as UTF-8. */
  long of(long scope, String text) {
    if (text.length() > SHORT) {
      return ofUtf8(scope, text);
    }
    Sip sip = new Sip(seed0, seed1);
    sip.absorb(scope);
    int length = text.length();
    int letters = 0;
    long word = 0;
    int at = 0;
    for (; at + 8 <= length; at += 8) {
      word = 0;
      for (int i = 0; i < 8; i++) {
        char letter = text.charAt(at + i);
        letters |= letter;
        word |= (long) letter << (8 * i);
      }
      sip.absorb(word);
    }
    word = (Long.BYTES + (long) length) << 56;
    for (int i = 0; i < 7 && at + i < length; i++) {
      char letter = text.charAt(at + i);
      letters |= letter;
      word |= (long) letter << (8 * i);
    }
    if (letters > 0xff) {
      return ofUtf8(scope, text);
    }
    sip.absorb(word);
    return sip.finish();
  }

  private long ofUtf8(long scope, String text) {
    ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8)).order(ByteOrder.LITTLE_ENDIAN);
    Sip sip = new Sip(seed0, seed1);
    sip.absorb(scope ^ UTF8);
    while (bytes.remaining() >= Long.BYTES) {
      sip.absorb(bytes.getLong());
    }
    long word = (Long.BYTES + (long) bytes.limit()) << 56;
    for (int shift = 0; bytes.hasRemaining(); shift += 8) {
      word |= (bytes.get() & 0xffL) << shift;
    }
    sip.absorb(word);
    return sip.finish();
  }

  /** The length is fixed, so it needs no word of its own. */
  private long of(long scope, Key.Bits bits) {
    Sip sip = new Sip(seed0, seed1);
    sip.absorb(scope ^ BITS);
    sip.absorb(bits.high());
    sip.absorb(bits.low());
    return sip.finish();
  }

  /** The state of one hash. It never escapes, so the JIT keeps it in registers. */
  private static final class Sip {
    private long v0;
    private long v1;
    private long v2;
    private long v3;

    Sip(long seed0, long seed1) {
      v0 = seed0 ^ 0x736f6d6570736575L;
      v1 = seed1 ^ 0x646f72616e646f6dL;
      v2 = seed0 ^ 0x6c7967656e657261L;
      v3 = seed1 ^ 0x7465646279746573L;
    }

    void absorb(long word) {
      v3 ^= word;
      round();
      v0 ^= word;
    }

    long finish() {
      v2 ^= 0xff;
      round();
      round();
      round();
      return v0 ^ v1 ^ v2 ^ v3;
    }

    private void round() {
      v0 += v1;
      v2 += v3;
      v1 = Long.rotateLeft(v1, 13) ^ v0;
      v3 = Long.rotateLeft(v3, 16) ^ v2;
      v0 = Long.rotateLeft(v0, 32) + v3;
      v2 += v1;
      v1 = Long.rotateLeft(v1, 17) ^ v2;
      v3 = Long.rotateLeft(v3, 21) ^ v0;
      v2 = Long.rotateLeft(v2, 32);
    }
  }
}
