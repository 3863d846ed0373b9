package dev.sluice.internal.store;

import dev.sluice.internal.algorithm.Label;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Whose allowance a charge uses.
 *
 * @param kind where the value came from; keys of different kinds never collide
 * @param identity the client's text, of any length, or its {@link Bits}
 * @param owner the first part of a key that has several, by which its lockout can be lifted
 */
public record Key(Label kind, Object identity, @Nullable String owner) {
  /** A number whose text, given by {@code toString}, costs more to make than to count it. */
  public interface Bits {
    long high();

    long low();
  }

  public static final Label ADDRESS = Label.of("ip");
  public static final Label USER = Label.of("user");
  public static final Label GLOBAL = Label.of("global");

  /** The kind of a key that the standalone limiter was given. */
  public static final Label GIVEN = Label.of("key");

  private static final int SHOWN_LENGTH = 64;

  public Key(Label kind, Object identity) {
    this(kind, identity, null);
  }

  public String value() {
    return identity.toString();
  }

  /** The key as logs may show it. All but addresses and user names could be secrets. */
  public String shown() {
    if (kind.equals(ADDRESS) || kind.equals(USER)) {
      return Text.printable(value(), SHOWN_LENGTH);
    }
    return kind.equals(GLOBAL)
        ? "global"
        : "#" + HexFormat.of().formatHex(Text.sha256(value()), 0, 4);
  }
}
