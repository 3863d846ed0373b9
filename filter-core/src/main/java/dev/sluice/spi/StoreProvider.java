package dev.sluice.spi;

import java.util.Locale;
import java.util.ServiceLoader;

/**
 * Opens a shared store. For a URL it is found with {@link ServiceLoader}, so that its jar is all it
 * takes. One that is given in code says in {@code toString} where it counts, with no password.
 */
public interface StoreProvider {
  /**
   * Checks a URL without connecting.
   *
   * @throws IllegalArgumentException with what to write instead, and no password
   */
  void check(String url);

  /** Opens the store, whether or not it can be reached just now. */
  RemoteStore open(StoreSettings settings);

  /**
   * Returns the provider for a URL that it has checked.
   *
   * @throws IllegalArgumentException if the URL is wrong or its jar is missing
   */
  static StoreProvider of(String url) {
    checkScheme(url);
    StoreProvider provider =
        ServiceLoader.load(StoreProvider.class, StoreProvider.class.getClassLoader())
            .findFirst()
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "add dev.sluice:sluice-redis-store to the application, beside the core"));
    provider.check(url);
    return provider;
  }

  /** Checks as much of a URL as needs no jar, and throws as {@link #check} does. */
  static void checkScheme(String url) {
    if (!url.toLowerCase(Locale.ROOT).matches("(?s)rediss?(-sentinel|-cluster|-socket)?://.*")) {
      throw new IllegalArgumentException(
          "write memory, file:<folder>, or a URL that starts with redis://, redis-sentinel://, redis-cluster:// (rediss for TLS) or redis-socket://");
    }
  }
}
