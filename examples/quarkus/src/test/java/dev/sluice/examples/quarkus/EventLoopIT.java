package dev.sluice.examples.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The application has one event loop, so if it answers, no other request is blocking that.
class EventLoopIT {
  private static void assertResponsive(App app) {
    assertThat(app.statuses(20, "/shop/health")).containsOnly(200);
  }

  @Test
  void aLeakyBucketHoldsNoEventLoop() throws Exception {
    try (App app =
        new App(
            "sluice.limit=2/min burst 3",
            "sluice.algorithm=leaky-bucket",
            "sluice.path=/answers/*,/nowhere")) {
      assertThat(app.statuses(1, "/answers/x/loop")).containsExactly(200);
      var waiting =
          Stream.of("/answers/x/loop", "/nowhere")
              .map(path -> app.send(app.request(path)))
              .toList();
      app.awaitAnswer("/answers/default/left", 0);
      assertResponsive(app);
      assertThat(waiting).noneMatch(response -> response.isDone());
    }
  }

  @Test
  @NeedsRedis
  void aFrozenRedisHoldsNoEventLoopInACheckOrInARefund() throws Exception {
    try (RedisServer redis = RedisServer.start();
        App app =
            new App(
                "sluice.store=" + redis.url(),
                "sluice.store.namespace=shop",
                "sluice.store.timeout=1m",
                "sluice.on-store-failure=deny",
                "sluice.limit=5/h",
                "sluice.refund=2xx",
                "sluice.path=/answers/*")) {
      var charged = app.send(app.request("/answers/x/later"));
      app.awaitAnswer("/answers/x/held", 1);
      assertThat(app.get("/answers/default/left").body()).isEqualTo("4");

      redis.freeze();
      app.get("/answers/x/release");
      assertThat(charged.join().statusCode()).isEqualTo(200);
      assertResponsive(app);
      var checking = app.send(app.request("/answers/x/loop?status=404"));
      assertResponsive(app);
      assertThat(checking).isNotDone();

      redis.thaw();
      assertThat(checking.join().statusCode()).isEqualTo(404);
      app.awaitAnswer("/answers/default/left", 4);
    }
  }
}
