package dev.sluice.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.algorithm.Digest;
import dev.sluice.internal.store.Text;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Whose allowance a charge uses.
 *
 * @param kind where the value came from; keys of different kinds never collide
 * @param identity the client's text, of any length, or its {@link Bits}
 * @param owner the first part of a key that has several, by which its lockout can be lifted
 */
public record Key(Kind kind, Object identity, @Nullable String owner) {
  /**
   * Where a key's value came from.
   *
   * @param text a name such as {@code header:x-api-key}
   * @param id 64 bits that depend on the name alone
   */
  public record Kind(String text, long id) {
    public static Kind of(String text) {
      return new Kind(text, Digest.of(text));
    }
  }

  /** A number whose text, given by {@code toString}, costs more to make than to count it. */
  public interface Bits {
    long high();

    long low();
  }

  public static final Kind ADDRESS = Kind.of("ip");
  public static final Kind USER = Kind.of("user");
  public static final Kind GLOBAL = Kind.of("global");

  /** The kind of a key that the standalone limiter was given. */
  public static final Kind GIVEN = Kind.of("key");

  private static final int SHOWN_LENGTH = 64;

  public Key(Kind kind, Object identity) {
    this(kind, identity, null);
  }

  public String value() {
    return identity.toString();
  }

  /** The SHA-256 of a text, for a store that must not show a key's value or owner. */
  public static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }

  /** The key as logs may show it. All but addresses and user names could be secrets. */
  public String shown() {
    if (kind.equals(ADDRESS) || kind.equals(USER)) {
      return Text.printable(value(), SHOWN_LENGTH);
    }
    return kind.equals(GLOBAL) ? "global" : "#" + HexFormat.of().formatHex(sha256(value()), 0, 4);
  }
}
