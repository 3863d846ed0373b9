package dev.sluice.bench;

import jakarta.servlet.Filter;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/// A Spring Boot application on Tomcat for each variant. They share one JVM, as in [Container].
final class BootApps {
  static final List<Variant> VARIANTS =
      List.of(Variant.BARE, Variant.HEADERS, Variant.SLUICE, Variant.BUCKET4J);

  private BootApps() {}

  /// Prints each variant's port, and serves until standard input closes.
  public static void main(String[] args) {
    try {
      VARIANTS.forEach(variant -> System.out.println(start(variant)));
      System.in.readAllBytes();
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private static String start(Variant variant) {
    SpringApplicationBuilder application =
        new SpringApplicationBuilder(Hello.class)
            .properties(
                "server.port=0",
                "server.address=" + Container.HOST,
                "server.servlet.context-path=" + variant.path(),
                // Otherwise a reconnection after every 100 requests is timed too.
                "server.tomcat.max-keep-alive-requests=-1",
                "spring.main.banner-mode=off",
                "sluice.enabled=" + (variant == Variant.SLUICE),
                "bucket4j.enabled=" + (variant == Variant.BUCKET4J));
    switch (variant) {
      case HEADERS -> application.sources(HeadersOnly.class);
      case SLUICE -> application.properties("sluice.limit=" + Limiters.BUCKET_LIMIT);
      case BUCKET4J -> application.sources(Caching.class).properties(bucket4j());
      case BARE, VALVE, REFUSED -> {}
    }
    return application.run().getEnvironment().getRequiredProperty("local.server.port");
  }

  /// The same bucket for each address, in Caffeine.
  private static String[] bucket4j() {
    String limit = "bucket4j.filters[0].rate-limits[0].";
    return new String[] {
      "spring.cache.jcache.provider=com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider",
      "spring.cache.cache-names=buckets",
      "bucket4j.cache-to-use=jcache",
      "bucket4j.filters[0].cache-name=buckets",
      "bucket4j.filters[0].url=.*",
      limit + "cache-key=getRemoteAddr()",
      limit + "bandwidths[0].capacity=" + Limiters.PLENTY,
      limit + "bandwidths[0].refill-capacity=1",
      limit + "bandwidths[0].time=1",
      limit + "bandwidths[0].unit=seconds"
    };
  }

  @EnableAutoConfiguration
  @RestController
  static final class Hello {
    @GetMapping("/empty")
    String hello() {
      return "Hello";
    }
  }

  @EnableCaching
  static final class Caching {}

  static final class HeadersOnly {
    @Bean
    Filter headers() {
      return Objects.requireNonNull(new ServletApp(Variant.HEADERS).filter());
    }
  }
}
