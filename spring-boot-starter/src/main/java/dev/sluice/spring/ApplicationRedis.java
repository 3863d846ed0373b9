package dev.sluice.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.redis.RedisLogin;
import dev.sluice.redis.RedisStoreProvider;
import dev.sluice.spi.StoreProvider;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/// The Redis that `spring.data.redis` describes.
final class ApplicationRedis {
  private static final String PREFIX = "spring.data.redis.";
  private static final String FACTORY =
      "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory";

  private final Binder binder;

  private ApplicationRedis(Binder binder) {
    this.binder = binder;
  }

  /// Spring Data's own client comes first: it also knows SSL bundles and service connections.
  static StoreProvider of(ApplicationContext context) {
    if (ClassUtils.isPresent(FACTORY, context.getClassLoader())) {
      var factory = context.getBeanProvider(LettuceConnectionFactory.class).getIfUnique();
      if (factory != null && factory.isRunning()) {
        return RedisStoreProvider.forClient(factory.getRequiredNativeClient());
      }
    }
    return new ApplicationRedis(Binder.get(context.getEnvironment())).fromProperties();
  }

  private StoreProvider fromProperties() {
    if (!get("ssl.bundle", "").isEmpty()) {
      throw new IllegalArgumentException(
          "an SSL bundle needs spring-boot-starter-data-redis with Lettuce; add that, or write a URL such as rediss://host?ca-file=ca.pem");
    }
    String url = get("url", "");
    if (!url.isEmpty()) {
      return RedisStoreProvider.forUrl(url);
    }
    RedisLogin login = new RedisLogin(find("username"), find("password"));
    String scheme =
        binder.bind(PREFIX + "ssl.enabled", Boolean.class).orElse(false) ? "rediss" : "redis";
    return RedisStoreProvider.forUrl(scheme + afterScheme(), () -> login);
  }

  private String afterScheme() {
    String database = "/" + get("database", "0");
    if (!nodes("sentinel").isEmpty()) {
      String login = option("username", "sentinel-user") + option("password", "sentinel-password");
      return "-sentinel://"
          + nodes("sentinel")
          + "/"
          + get("sentinel.master", "")
          + database
          + login.replaceFirst("&", "?");
    } else if (!nodes("cluster").isEmpty()) {
      return "-cluster://" + nodes("cluster");
    }
    String host = get("host", "localhost").replaceFirst("^[^\\[].*:.*|^:.*", "[$0]");
    return "://" + host + ":" + get("port", "6379") + database;
  }

  private String option(String ofSentinel, String name) {
    String value = find("sentinel." + ofSentinel);
    return value == null
        ? ""
        : "&" + name + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }

  private String nodes(String kind) {
    return String.join(
        ",",
        binder.bind(PREFIX + kind + ".nodes", Bindable.listOf(String.class)).orElseGet(List::of));
  }

  private String get(String name, String byDefault) {
    String value = find(name);
    return value == null ? byDefault : value;
  }

  private @Nullable String find(String name) {
    String value = binder.bind(PREFIX + name, String.class).orElse(null);
    return value == null || value.isEmpty() ? null : value;
  }
}
