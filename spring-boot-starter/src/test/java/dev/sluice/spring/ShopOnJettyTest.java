package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.spring.shop.Shop;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// On virtual threads, and with beans that are made only when they are needed.
@Tag("slow")
class ShopOnJettyTest extends ShopCases {
  @Override
  Served start() {
    return Served.start(
        Served.Server.JETTY,
        Shop.class,
        "--spring.profiles.active=shop",
        "--spring.threads.virtual.enabled=true",
        "--spring.main.lazy-initialization=true");
  }

  @Test
  void theThreadsAreVirtual() {
    assertThat(shop.get("/").body()).isEqualTo("virtual");
  }
}
