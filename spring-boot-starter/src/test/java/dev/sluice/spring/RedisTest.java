package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimits;
import dev.sluice.redis.testing.Await;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisSentinel;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.spring.Served.Server;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/// `store: redis`, on Boot's own version of Lettuce.
@NeedsRedis
class RedisTest {
  private static final ApplicationContextRunner WITHOUT_SPRING_DATA =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class))
          .withPropertyValues(
              "spring.application.name=My Shop",
              "sluice.store=redis",
              "sluice.store.timeout=5s",
              "sluice.limit=2/min");

  private static void chargesInRedis(long left, String... properties) {
    WITHOUT_SPRING_DATA
        .withPropertyValues(properties)
        .run(context -> {
          var decision = context.getBean(RateLimits.class).charge("default", "192.0.2.1");
          assertThat(decision.degraded()).isFalse();
          assertThat(decision.remaining()).isEqualTo(left);
        });
  }

  @Test
  void thePropertiesAloneFindTheServer() {
    try (RedisServer redis = RedisServer.start()) {
      redis.tell(jedis -> jedis.aclSetUser("app", "on", ">p@ss?&%", "~*", "+@all"));
      chargesInRedis(
          1,
          "spring.data.redis.host=127.0.0.1",
          "spring.data.redis.port=" + redis.port(),
          "spring.data.redis.username=app",
          "spring.data.redis.password=p@ss?&%");
      chargesInRedis(0, "spring.data.redis.url=" + redis.url());
      Set<String> keys = redis.ask(jedis -> jedis.keys("*"));
      assertThat(keys).isNotEmpty().allMatch(key -> key.contains("My-Shop"));
    }
  }

  @Test
  @Tag("slow")
  void thePropertiesAloneFindASentinelsMasterOrACluster() {
    try (RedisSentinel sentinel = RedisSentinel.start();
        RedisServer cluster = RedisServer.startClusterOfOne()) {
      chargesInRedis(
          1,
          "spring.data.redis.sentinel.nodes[0]=" + sentinel.sentinel().address(),
          "spring.data.redis.sentinel.master=counts",
          "spring.data.redis.sentinel.password=watchword");
      chargesInRedis(1, "spring.data.redis.cluster.nodes=" + cluster.address());
    }
  }

  @Test
  @Tag("slow")
  void nodesShareCountsThroughSpringDatasClientAndStayUpWithoutRedis() {
    try (RedisServer redis = RedisServer.start();
        Served one = node(Server.TOMCAT, redis);
        Served other = node(Server.JETTY, redis)) {
      assertThat(one.statuses(2, "/")).containsExactly(200, 200);
      assertThat(other.statuses(2, "/")).containsExactly(200, 429);
      assertThat(one.get("/actuator/sluice").body()).contains("store = redis");
      assertThat(one.get("/actuator/health").body()).contains("\"store\":\"reachable\"");
      redis.kill();
      var health = one.get("/actuator/health");
      assertThat(health.statusCode()).isEqualTo(200);
      assertThat(health.body()).contains("\"store\":\"unreachable\"");
      assertThat(other.statuses(1, "/")).containsExactly(429);
      redis.restart();
      Await.until(
          "Redis is seen again",
          () -> one.get("/actuator/health").body().contains("\"reachable\""));
    }
  }

  private static Served node(Server server, RedisServer redis) {
    return Served.start(
        server,
        Plain.class,
        "--spring.autoconfigure.exclude=",
        "--management.health.redis.enabled=false",
        "--spring.data.redis.host=127.0.0.1",
        "--spring.data.redis.port=" + redis.port(),
        "--sluice.store=redis",
        "--sluice.store.timeout=2s",
        "--sluice.path=/",
        "--sluice.limit=3/min");
  }
}
