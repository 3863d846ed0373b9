package dev.sluice.examples;

import static dev.sluice.examples.harness.Deploying.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.RateLimiter;
import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import dev.sluice.examples.harness.War;
import dev.sluice.examples.rest.AnyPath;
import dev.sluice.jaxrs.RateLimitFeature;
import dev.sluice.micrometer.RateLimitMetrics;
import dev.sluice.redis.RedisStoreProvider;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.servlet.RateLimitFilter;
import io.lettuce.core.RedisClient;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.channel.Channel;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.catalina.Context;
import org.apache.catalina.loader.WebappClassLoaderBase;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * An application that has gone leaves nothing in a Tomcat that stays. Sluice and Lettuce are in the
 * WAR. Micrometer is the container's, so its counters outlive the application.
 */
@NeedsRedis
class RedeployTest {
  enum Adapter {
    FILTER,
    FEATURE
  }

  private static final List<Class<?>> IN_THE_WAR =
      List.of(
          RateLimiter.class,
          RateLimitFilter.class,
          RateLimitFeature.class,
          RedisStoreProvider.class,
          RateLimitMetrics.class,
          RedisClient.class,
          Channel.class);

  private final PrometheusMeterRegistry prometheus =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Set<Thread> earlierThreads = Thread.getAllStackTraces().keySet();
  private RedisServer redis;
  private Tomcat tomcat;
  private Running app;

  @BeforeEach
  void startServers() throws Exception {
    Probe.reset();
    Metrics.addRegistry(prometheus);
    redis = RedisServer.start();
    tomcat = Container.startTomcat();
    app = new Running(tomcat.getConnector().getLocalPort(), Container.CONTEXT_PATH, tomcat::stop);
  }

  @AfterEach
  void stopServers() throws Exception {
    app.close();
    tomcat.destroy();
    redis.close();
    Metrics.removeRegistry(prometheus);
  }

  private War war(Adapter adapter) throws IOException {
    String rules =
        String.join(
            "\n",
            "store = " + redis.url(),
            "store.namespace = shop",
            "store.timeout = 10s",
            "rule.api.limit = 7/h");
    War war =
        new War()
            .library(RateLimitFeature.class)
            .library(RedisStoreProvider.class)
            .library(RateLimitMetrics.class);
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (jar.matches(".*(lettuce|netty|reactor-core|reactive-streams|redis-authx).*")) {
        war.library(Path.of(jar));
      }
    }
    return switch (adapter) {
      case FILTER -> war.file("WEB-INF/sluice.properties", rules).servlets();
      case FEATURE ->
          war.file("WEB-INF/classes/sluice.properties", rules)
              .servlet(
                  "org.glassfish.jersey.servlet.ServletContainer",
                  Map.of(
                      "jersey.config.server.provider.classnames",
                      RateLimitFeature.class.getName() + "," + AnyPath.class.getName()),
                  "/*");
    };
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void tenRedeploysKeepTheCountAndLeaveNothingElse(Adapter adapter) throws Exception {
    Path war = war(adapter).packed();
    for (int deployment = 1; deployment <= 10; deployment++) {
      deployAndUndeploy(war, deployment);
    }
    assertThat(Probe.LOADERS).hasSize(10);
    assertNothingIsLeft();
  }

  /** A method of its own, so that no local variable holds the class loader afterwards. */
  private void deployAndUndeploy(Path war, int deployment) throws Exception {
    Context context = Container.addTo(tomcat, war);
    ClassLoader loader = context.getLoader().getClassLoader();
    for (Class<?> type : IN_THE_WAR) {
      assertThat(loader.loadClass(type.getName()).getClassLoader()).isSameAs(loader);
    }
    assertThat(app.raw("GET", "/x")).isEqualTo(deployment <= 7 ? 200 : 429);

    // Whatever must be gone in the end can be seen now.
    assertThat(threads()).anyMatch(name -> name.startsWith("sluice-redis"));
    assertThat(redis.clients()).isPositive();
    assertThat(Console.counts("api").storeFailures()).isZero();
    assertThat(prometheus.scrape())
        .contains(
            "outcome=\"allowed\",rule=\"api\"} " + Math.min(deployment, 7) + ".0",
            "outcome=\"refused\",rule=\"api\"} " + Math.max(deployment - 7, 0) + ".0");
    Probe.LOADERS.add(new WeakReference<>(loader));
    tomcat.getHost().removeChild(context);
  }

  @ParameterizedTest
  @EnumSource
  void anApplicationThatFailsAfterSluiceHasStartedLeavesNothing(Adapter adapter) throws Exception {
    String last =
        "<servlet><servlet-name>last</servlet-name><servlet-class>dev.sluice.examples.app.FailingServlet</servlet-class><load-on-startup>2</load-on-startup></servlet>";
    failsAndLeavesNothing(war(adapter).xml(last), "as the test asked");
  }

  @Test
  void aSecondFilterWithAWrongSettingLeavesNothingOfEither() throws Exception {
    failsAndLeavesNothing(
        war(Adapter.FILTER).sluice("right", Map.of()).sluice("wrong", settings("limit = 10r/s")),
        "write 10/s");
  }

  private void failsAndLeavesNothing(War war, String why) throws Exception {
    Path packed = war.packed();
    assertThatThrownBy(() -> Container.addTo(tomcat, packed)).hasMessageContaining(why);
    assertThat(redis.calls("evalsha") + redis.calls("eval")).as("Sluice had started").isPositive();
    assertThat(Probe.LOADERS).isNotEmpty();
    assertNothingIsLeft();
  }

  private void assertNothingIsLeft() throws Exception {
    assertThat(threads()).isEmpty();
    assertThat(Console.names()).isEmpty();
    // Before any collection, which would close a forgotten socket.
    Probe.await("Redis has no client", () -> redis.clients() == 0);
    Probe.await(
        "every class loader is collected",
        () -> {
          System.gc();
          return Probe.LOADERS.stream().allMatch(reference -> reference.refersTo(null));
        });
  }

  /** Sluice's threads, and any other that this test's applications started. */
  private List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !earlierThreads.contains(thread))
        .filter(thread ->
            thread.getName().startsWith("sluice")
                || (thread.getContextClassLoader() instanceof WebappClassLoaderBase
                    && !thread.getName().matches("http-nio.*|Catalina-utility.*")))
        .map(Thread::getName)
        .toList();
  }
}
