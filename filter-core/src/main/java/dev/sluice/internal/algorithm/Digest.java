package dev.sluice.internal.algorithm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/// Turns a name from the configuration into 64 bits, which a store mixes into a hash in one step.
public final class Digest {
  private Digest() {}

  public static long of(String name) {
    UUID digest = UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }
}
