package dev.sluice.redis;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.RemoteStore;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import io.lettuce.core.AbstractRedisClient;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Opens the Redis store. The core finds it by itself when `store` is a Redis URL. Name it in code
/// only to give credentials that rotate, or the application's own client:
///
/// ```java
/// RateLimiter.builder()
///     .limit("100/min")
///     .store(RedisStoreProvider.forUrl("rediss://cache", () -> new RedisLogin("app", token())), "shop")
///     .build();
/// ```
public final class RedisStoreProvider implements StoreProvider {
  private final @Nullable String url;
  private final @Nullable Supplier<RedisLogin> credentials;
  private final @Nullable AbstractRedisClient client;

  /// For the core, which passes the URL in the settings.
  public RedisStoreProvider() {
    this(null, null, null);
  }

  private RedisStoreProvider(
      @Nullable String url,
      @Nullable Supplier<RedisLogin> credentials,
      @Nullable AbstractRedisClient client) {
    if (url != null) {
      check(url);
    }
    this.url = url;
    this.credentials = credentials;
    this.client = client;
  }

  /// Counts at a URL, written as for the `store` setting.
  ///
  /// @throws IllegalArgumentException if the URL is wrong
  public static RedisStoreProvider forUrl(String url) {
    return new RedisStoreProvider(url.strip(), null, null);
  }

  /// The same, with credentials in place of the URL's. Sluice asks for them before it connects and
  /// then once a minute, on a thread of its own, and moves to a new connection when they change.
  public static RedisStoreProvider forUrl(String url, Supplier<RedisLogin> credentials) {
    return new RedisStoreProvider(url.strip(), requireNonNull(credentials), null);
  }

  /// Counts through the application's `RedisClusterClient`, or its `RedisClient`, which must have
  /// been created with a URI. Sluice opens and closes connections of its own. It leaves the client
  /// open, and its options as they are.
  public static RedisStoreProvider forClient(AbstractRedisClient client) {
    return new RedisStoreProvider(null, null, requireNonNull(client));
  }

  @Override
  public void check(String url) {
    Tls.check(RedisUrl.parse(url));
  }

  @Override
  public RemoteStore open(StoreSettings settings) {
    return new RedisStore(settings, connector(settings), null, RefusalCache.LONGEST_NANOS);
  }

  Connector connector(StoreSettings settings) {
    return client != null
        ? new Connector(client, settings.timeout())
        : new Connector(
            RedisUrl.parse(url != null ? url : settings.url()), credentials, settings.timeout());
  }

  /// Where it counts, with no password.
  @Override
  public String toString() {
    if (client != null) {
      return "Redis client " + Integer.toHexString(System.identityHashCode(client));
    }
    return url != null ? StoreSettings.redact(url) : "Redis";
  }
}
