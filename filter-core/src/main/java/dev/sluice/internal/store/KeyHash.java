package dev.sluice.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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
  private static final int TINY = 16;
  // Up to so many letters, a text that has ISO-8859-1 bytes goes as those. Files hold such hashes.
  private static final int SHORT = 64;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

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

  long of(long scope, String text) {
    int length = text.length();
    if (length >= TINY) {
      return ofCopy(scope, text);
    }
    int letters = 0;
    long first = 0;
    long second = 0;
    for (int i = 0; i < 8 && i < length; i++) {
      letters |= text.charAt(i);
      first |= (long) text.charAt(i) << (8 * i);
    }
    for (int i = 8; i < TINY - 1 && i < length; i++) {
      letters |= text.charAt(i);
      second |= (long) text.charAt(i) << (8 * i - 64);
    }
    if (letters > 0xff) {
      return ofCopy(scope, text);
    }
    Sip sip = new Sip(seed0, seed1);
    sip.absorb(scope);
    if (length >= Long.BYTES) {
      sip.absorb(first);
    }
    sip.absorb(lengthWord(length) | (length >= Long.BYTES ? second : first));
    return sip.finish();
  }

  private long ofCopy(long scope, String text) {
    return text.length() <= SHORT && isLatin1(text)
        ? of(scope, text.getBytes(ISO_8859_1))
        : of(scope ^ UTF8, text.getBytes(UTF_8));
  }

  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return false;
      }
    }
    return true;
  }

  private long of(long scope, byte[] bytes) {
    Sip sip = new Sip(seed0, seed1);
    sip.absorb(scope);
    int at = 0;
    for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
      sip.absorb((long) WORD.get(bytes, at));
    }
    long word = lengthWord(bytes.length);
    for (int i = 0; i < 7 && at + i < bytes.length; i++) {
      word |= (bytes[at + i] & 0xffL) << (8 * i);
    }
    sip.absorb(word);
    return sip.finish();
  }

  private static long lengthWord(int keyBytes) {
    return (Long.BYTES + (long) keyBytes) << 56;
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
