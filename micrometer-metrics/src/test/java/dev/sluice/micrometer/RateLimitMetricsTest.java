package dev.sluice.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.sluice.Decision;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.RateLimiter;
import dev.sluice.spi.Engine;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateLimitMetricsTest {
  private final PrometheusMeterRegistry prometheus =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final RateLimiter limiter = RateLimiter.builder().name("api").limit("5/h").build();
  private final Decision decision = limiter.tryAcquire();

  @AfterEach
  void cleanUp() {
    limiter.close();
    Metrics.removeRegistry(prometheus);
    Metrics.globalRegistry.clear();
  }

  private static RateLimitMetrics boundTo(MeterRegistry... registries) {
    RateLimitMetrics metrics = new RateLimitMetrics();
    Arrays.stream(registries).forEach(metrics::bindTo);
    return metrics;
  }

  private static <T extends RateLimitListener> T started(T listener) {
    listener.onStart();
    listener.onRule("api");
    return listener;
  }

  private void count(RateLimitListener listener, Outcome outcome, int times) {
    for (int i = 0; i < times; i++) {
      listener.onDecision(outcome, decision);
    }
  }

  private List<String> scraped() {
    return prometheus.scrape().lines().filter(line -> !line.startsWith("#")).toList();
  }

  private void assertAllowed(int count) {
    assertThat(scraped())
        .contains("sluice_decisions_total{outcome=\"allowed\",rule=\"api\"} " + count + ".0");
  }

  @Test
  void aRuleHasACounterForEachOutcomeAndForStoreFailuresAndNoOtherMeter() {
    RateLimitMetrics metrics = started(boundTo(prometheus));
    count(metrics, Outcome.ALLOWED, 5);
    count(metrics, Outcome.DELAYED, 4);
    count(metrics, Outcome.REFUSED, 3);
    count(metrics, Outcome.WOULD_REFUSE, 2);
    metrics.onStoreFailure("api", new IllegalStateException());
    assertThat(scraped())
        .containsExactlyInAnyOrder(
            "sluice_decisions_total{outcome=\"allowed\",rule=\"api\"} 5.0",
            "sluice_decisions_total{outcome=\"delayed\",rule=\"api\"} 4.0",
            "sluice_decisions_total{outcome=\"refused\",rule=\"api\"} 3.0",
            "sluice_decisions_total{outcome=\"would_refuse\",rule=\"api\"} 2.0",
            "sluice_store_failures_total{rule=\"api\"} 1.0");
    assertThat(prometheus.getMeters()).hasSize(5);
    assertThat(Metrics.globalRegistry.getMeters()).isEmpty();
  }

  private static Engine start(RateLimitConfig.Builder config) {
    return Engine.start(
        () -> "test", config.rule("api", rule -> rule.limit("5/h")).clock(() -> 1L << 60).build());
  }

  private static void charge(Engine engine, String rule, int times) {
    for (int i = 0; i < times; i++) {
      engine.limits().charge(rule, "192.0.2.1");
    }
  }

  @Test
  void theJarAloneCountsInTheGlobalRegistryFromZeroAndAfterAnotherApplicationStops() {
    try (Engine staying = start(RateLimitConfig.builder())) {
      Metrics.addRegistry(prometheus);
      assertAllowed(0);
      try (Engine leaving = start(RateLimitConfig.builder())) {
        charge(leaving, "api", 1);
      }
      charge(staying, "api", 2);
      assertAllowed(3);
    }
  }

  @Test
  void waitsAndDryRunsHaveOutcomesOfTheirOwn() {
    try (Engine engine =
        start(
            RateLimitConfig.builder()
                .listener(boundTo(prometheus))
                .rule("paced", rule -> rule.limit("1000/s").set("algorithm", "leaky-bucket"))
                .rule("trial", rule -> rule.limit("1/h").set("mode", "dry-run")))) {
      charge(engine, "paced", 3);
      charge(engine, "trial", 4);
    }
    assertThat(scraped())
        .contains(
            "sluice_decisions_total{outcome=\"delayed\",rule=\"paced\"} 2.0",
            "sluice_decisions_total{outcome=\"would_refuse\",rule=\"trial\"} 3.0");
  }

  @Test
  void aListenerThatFailsToStartHarmsNeitherTheFilterNorTheMeters() {
    RateLimitListener broken =
        new RateLimitListener() {
          @Override
          public void onStart() {
            throw new IllegalStateException("as the test asked");
          }
        };
    try (Engine engine =
        start(RateLimitConfig.builder().listener(broken).listener(boundTo(prometheus)))) {
      charge(engine, "api", 1);
    }
    assertAllowed(1);
  }

  @Test
  void bindingAMemberOfTheGlobalRegistryAfterTheStartKeepsTheCountAndCountsOnce() {
    Metrics.addRegistry(prometheus);
    RateLimitMetrics metrics = started(new RateLimitMetrics());
    count(metrics, Outcome.ALLOWED, 1);
    metrics.bindTo(prometheus);
    count(metrics, Outcome.ALLOWED, 2);
    assertAllowed(3);
  }

  @Test
  void aRegistryThatIsBoundTwiceOrThroughACompositeCountsOnce() {
    CompositeMeterRegistry composite = new CompositeMeterRegistry().add(prometheus);
    count(started(boundTo(prometheus, prometheus, composite, prometheus)), Outcome.ALLOWED, 2);
    assertAllowed(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGlobalAndADirectUserOfOneRegistryMayStopInEitherOrder(boolean globalFirst) {
    Metrics.addRegistry(prometheus);
    RateLimitMetrics global = started(new RateLimitMetrics());
    RateLimitMetrics direct = started(boundTo(prometheus));
    RateLimitMetrics first = globalFirst ? global : direct;
    count(first, Outcome.ALLOWED, 1);
    first.onStop();
    count(globalFirst ? direct : global, Outcome.ALLOWED, 2);
    assertAllowed(3);
  }

  @Test
  void anApplicationWithItsOwnCopyOfTheJarLeavesItsCountButNoClassLoader() throws Exception {
    Metrics.addRegistry(prometheus);
    WeakReference<ClassLoader> gone = deployCountAndUndeploy();
    count(started(new RateLimitMetrics()), Outcome.ALLOWED, 2);
    assertAllowed(3);
    for (int i = 0; i < 20 && !gone.refersTo(null); i++) {
      System.gc();
    }
    assertThat(gone.get()).isNull();
  }

  private WeakReference<ClassLoader> deployCountAndUndeploy() throws Exception {
    try (OwnCopy loader = new OwnCopy()) {
      RateLimitListener copy = started(loader.newMetrics());
      assertThat(copy).isNotInstanceOf(RateLimitMetrics.class);
      count(copy, Outcome.ALLOWED, 1);
      copy.onStop();
      return new WeakReference<>(loader);
    }
  }

  @Test
  void filtersThatStartAndStopTogetherLoseNoCount() {
    IntStream.range(0, 200)
        .parallel()
        .forEach(_ -> {
          RateLimitMetrics passing = boundTo(prometheus);
          passing.onStart();
          count(passing, Outcome.ALLOWED, 1);
          passing.onStop();
        });
    assertAllowed(200);
  }

  @Test
  void aDecisionAllocatesNothing() {
    RateLimitMetrics metrics = started(boundTo(prometheus));
    count(metrics, Outcome.ALLOWED, 1);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int decisions = 100_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    count(metrics, Outcome.ALLOWED, decisions);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(decisions);
    assertAllowed(decisions + 1);
  }
}
