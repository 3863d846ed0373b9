package dev.sluice.internal.algorithm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * A name from the configuration, with a digest that lets a store mix it into a hash in one step.
 *
 * @param text the name
 * @param id 64 bits that depend on the name alone
 */
public record Label(String text, long id) {
  public static Label of(String text) {
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return new Label(text, digest.getMostSignificantBits() ^ digest.getLeastSignificantBits());
  }
}
