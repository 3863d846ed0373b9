package dev.sluice.redis;

import org.jspecify.annotations.Nullable;

/// What to log in to Redis with.
///
/// @param user null for the default user
/// @param password a password or a token; null for none
public record RedisLogin(@Nullable String user, @Nullable String password) {
  static final RedisLogin NONE = new RedisLogin(null, null);

  @Override
  public String toString() {
    return "***";
  }
}
