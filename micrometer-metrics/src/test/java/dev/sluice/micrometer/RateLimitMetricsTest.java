package dev.sluice.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.sluice.Decision;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Engine;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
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
  private final List<Engine> engines = new ArrayList<>();

  @AfterEach
  void stopAll() {
    engines.forEach(Engine::close);
    Metrics.removeRegistry(prometheus);
    assertThat(Metrics.globalRegistry.getMeters()).isEmpty();
  }

  private Engine start(RateLimitListener... listeners) {
    RateLimitConfig.Builder config = RateLimitConfig.builder().rule("api", r -> r.limit("5/h"));
    Arrays.stream(listeners).forEach(config::listener);
    return start(config, getClass().getClassLoader());
  }

  private Engine start(RateLimitConfig.Builder config, ClassLoader loader) {
    Deployment deployment =
        new Deployment() {
          @Override
          public String name() {
            return "test";
          }

          @Override
          public ClassLoader classLoader() {
            return loader;
          }
        };
    Engine engine = Engine.start(deployment, config.clock(() -> 1L << 60).build());
    engines.add(engine);
    return engine;
  }

  private static RateLimitMetrics boundTo(MeterRegistry... registries) {
    RateLimitMetrics metrics = new RateLimitMetrics();
    Arrays.stream(registries).forEach(metrics::bindTo);
    return metrics;
  }

  private static void charge(Engine engine, String rule, int times) {
    for (int i = 0; i < times; i++) {
      engine.limits().charge(rule, "192.0.2.1");
    }
  }

  private List<String> scraped() {
    return prometheus.scrape().lines().filter(line -> !line.startsWith("#")).toList();
  }

  private void assertAllowed(int count) {
    assertThat(scraped())
        .contains("sluice_decisions_total{outcome=\"allowed\",rule=\"api\"} " + count + ".0");
  }

  private void assertCountLastsUntilBothStop(Engine first, Engine second) {
    charge(first, "api", 1);
    first.close();
    charge(second, "api", 2);
    assertAllowed(3);
    second.close();
    assertThat(prometheus.getMeters()).isEmpty();
  }

  @Test
  void aScrapeHasEachOutcomeAndTheStoreFailuresOfARuleAndNothingElse() {
    RateLimitMetrics metrics = boundTo(prometheus);
    charge(start(metrics), "api", 7);
    metrics.onStoreFailure("api", new IllegalStateException());
    assertThat(scraped())
        .containsExactlyInAnyOrder(
            "sluice_decisions_total{outcome=\"allowed\",rule=\"api\"} 5.0",
            "sluice_decisions_total{outcome=\"delayed\",rule=\"api\"} 0.0",
            "sluice_decisions_total{outcome=\"refused\",rule=\"api\"} 2.0",
            "sluice_decisions_total{outcome=\"would_refuse\",rule=\"api\"} 0.0",
            "sluice_store_failures_total{rule=\"api\"} 1.0");
    assertThat(prometheus.scrape()).doesNotContain("lease");
    assertThat(Metrics.globalRegistry.getMeters()).isEmpty();
  }

  @Test
  void waitsAndDryRunsHaveOutcomesOfTheirOwn() {
    Engine engine =
        start(
            RateLimitConfig.builder()
                .listener(boundTo(prometheus))
                .rule("paced", rule -> rule.limit("1000/s").set("algorithm", "leaky-bucket"))
                .rule("trial", rule -> rule.limit("1/h").set("mode", "dry-run")),
            getClass().getClassLoader());
    charge(engine, "paced", 3);
    charge(engine, "trial", 4);
    assertThat(scraped())
        .contains(
            "sluice_decisions_total{outcome=\"delayed\",rule=\"paced\"} 2.0",
            "sluice_decisions_total{outcome=\"would_refuse\",rule=\"trial\"} 3.0");
  }

  @Test
  void theJarAloneCountsInTheGlobalRegistryFromZeroUntilTheStop() {
    Engine engine = start();
    Metrics.addRegistry(prometheus);
    assertAllowed(0);
    charge(engine, "api", 2);
    assertAllowed(2);
    engine.close();
    assertThat(prometheus.getMeters()).isEmpty();
    assertThat(prometheus.scrape()).isEmpty();
  }

  @Test
  void bindingAMemberOfTheGlobalRegistryAfterTheStartKeepsTheCountAndCountsOnce() {
    Metrics.addRegistry(prometheus);
    RateLimitMetrics metrics = new RateLimitMetrics();
    Engine engine = start(metrics);
    charge(engine, "api", 1);
    metrics.bindTo(prometheus);
    charge(engine, "api", 2);
    assertAllowed(3);
    engine.close();
    assertThat(prometheus.getMeters()).isEmpty();
  }

  @Test
  void aRegistryThatIsBoundTwiceOrThroughACompositeCountsOnce() {
    CompositeMeterRegistry composite = new CompositeMeterRegistry().add(prometheus);
    charge(start(boundTo(prometheus, prometheus, composite, prometheus)), "api", 2);
    assertAllowed(2);
  }

  @Test
  void oneListenerOfTwoFiltersCountsUntilBothHaveStopped() {
    RateLimitMetrics metrics = boundTo(prometheus);
    Engine first = start(metrics);
    Engine second = start(metrics);
    assertCountLastsUntilBothStop(first, second);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGlobalAndADirectUserOfOneRegistryMayStopInEitherOrder(boolean globalFirst) {
    Metrics.addRegistry(prometheus);
    Engine global = start();
    Engine direct = start(boundTo(prometheus));
    Engine first = globalFirst ? global : direct;
    Engine second = globalFirst ? direct : global;
    assertCountLastsUntilBothStop(first, second);
    charge(start(), "api", 1);
    assertAllowed(1);
  }

  @Test
  void applicationsWithTheirOwnCopiesOfTheJarKeepEachOthersCounts() throws Exception {
    try (OwnCopy loader = new OwnCopy()) {
      RateLimitListener copy = loader.newMetrics();
      assertThat(copy).isNotInstanceOf(RateLimitMetrics.class);
      ((MeterBinder) copy).bindTo(prometheus);
      Engine old = start(boundTo(prometheus));
      Engine successor =
          start(
              RateLimitConfig.builder().rule("api", rule -> rule.limit("5/h")).listener(copy),
              loader);
      assertCountLastsUntilBothStop(old, successor);
    }
  }

  @Test
  void filtersThatStartAndStopTogetherLoseNoCountOfOneThatStays() {
    Engine staying = start(boundTo(prometheus));
    Decision decision = staying.limits().look("api", "192.0.2.1");
    IntStream.range(0, 200)
        .parallel()
        .forEach(i -> {
          RateLimitMetrics passing = boundTo(prometheus);
          passing.onStart();
          passing.onDecision(Outcome.ALLOWED, decision);
          passing.onStop();
        });
    assertAllowed(200);
  }

  @Test
  void metersThatAFilterRenamedAndTaggedAreSharedAndRemovedAllTheSame() {
    prometheus
        .config()
        .commonTags("region", "north")
        .meterFilter(
            new MeterFilter() {
              @Override
              public Meter.Id map(Meter.Id id) {
                return id.withName("shop." + id.getName());
              }
            });
    Metrics.addRegistry(prometheus);
    Engine global = start();
    Engine direct = start(boundTo(prometheus));
    global.close();
    charge(direct, "api", 1);
    assertThat(scraped())
        .contains(
            "shop_sluice_decisions_total{outcome=\"allowed\",region=\"north\",rule=\"api\"} 1.0");
    direct.close();
    assertThat(prometheus.getMeters()).isEmpty();
  }

  @Test
  void whereLeasesAreDeniedTheCountersStay() {
    prometheus.config().meterFilter(MeterFilter.denyNameStartsWith("sluice.lease"));
    Engine staying = start(boundTo(prometheus));
    start(boundTo(prometheus)).close();
    charge(staying, "api", 1);
    assertAllowed(1);
  }

  @Test
  void aRequestThatOutlastsTheStopBringsNoMeterBack() {
    RateLimitMetrics metrics = boundTo(prometheus);
    Engine engine = start(metrics);
    Decision decision = engine.limits().charge("api", "192.0.2.1");
    engine.close();
    metrics.onRule("late");
    metrics.onDecision(Outcome.ALLOWED, decision);
    assertThat(prometheus.getMeters()).isEmpty();
  }

  @Test
  void aDecisionAllocatesNothing() {
    RateLimitMetrics metrics = boundTo(prometheus);
    Decision decision = start(metrics).limits().charge("api", "192.0.2.1");
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int decisions = 100_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < decisions; i++) {
      metrics.onDecision(Outcome.ALLOWED, decision);
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(decisions);
    assertAllowed(decisions + 1);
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
    charge(start(broken, boundTo(prometheus)), "api", 1);
    assertAllowed(1);
  }
}
