package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Decision;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.examples.harness.Deploying;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.RestServlet;
import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.RestApplication;
import dev.sluice.jaxrs.RateLimitFeature;
import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/// When a rule in the filter and one of the same name in the feature are one rule.
class FilterBesideFeatureTest extends Deploying {
  private final AtomicInteger decisions = new AtomicInteger();

  private RateLimitConfig config(Consumer<RateLimitConfig.Rule> more) {
    return RateLimitConfig.builder()
        .clock(Probe.CLOCK)
        .rule("api", rule -> more.accept(rule.limit("4/min")))
        .listener(
            new RateLimitListener() {
              @Override
              public void onDecision(Outcome outcome, Decision decision) {
                decisions.incrementAndGet();
              }
            })
        .build();
  }

  private void deploy(Consumer<RateLimitConfig.Rule> filter, Consumer<RateLimitConfig.Rule> feature)
      throws Exception {
    app =
        RestServlet.JERSEY.deploy(
            new RestApplication().with(new RateLimitFeature(config(feature)), AnyPath.class),
            "",
            context ->
                context.addFilter(
                    new RateLimitFilter(config(filter)), "/*", EnumSet.of(DispatcherType.REQUEST)));
  }

  @Test
  void twoSpellingsOfARuleAreOneRule() throws Exception {
    deploy(rule -> rule.set("lockout", "30m"), rule -> rule.set("lockout", "30min"));
    assertThat(app.statuses(4, "/x")).containsOnly(200);
    assertThat(decisions).hasValue(4);
  }

  @Test
  void rulesWithDifferentFunctionsBothApply() throws Exception {
    deploy(rule -> rule.cost(_ -> 1), rule -> rule.cost(_ -> 2));
    assertThat(app.statuses(3, "/x")).containsExactly(200, 200, 429);
  }
}
