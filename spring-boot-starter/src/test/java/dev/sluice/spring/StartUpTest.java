package dev.sluice.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Decision;
import dev.sluice.RateLimitListener;
import dev.sluice.RateLimits;
import dev.sluice.spi.Engine;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.web.context.servlet.AnnotationConfigServletWebApplicationContext;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.mock.web.MockServletContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;

@ExtendWith(OutputCaptureExtension.class)
class StartUpTest {
  private static final AutoConfigurations SLUICE =
      AutoConfigurations.of(SluiceAutoConfiguration.class);

  private final WebApplicationContextRunner runner =
      new WebApplicationContextRunner().withConfiguration(SLUICE);

  @Test
  void faultsAreReportedWithTheirFileAndLine(CapturedOutput output) {
    var application =
        new SpringApplicationBuilder(SluiceAutoConfiguration.class)
            .web(WebApplicationType.NONE)
            .profiles("wrong");
    assertThatThrownBy(application::run).isNotNull();
    assertThat(output)
        .contains(
            "APPLICATION FAILED TO START",
            "application-wrong.yaml, line 2: sluice.limit = 10r/s",
            "write 10/s",
            "application-wrong.yaml, line 7: sluice.rule.api.paht",
            "did you mean path?");
  }

  @Test
  void aWebFluxApplicationStopsAndIsToldWhy() {
    var reactive = new ReactiveWebApplicationContextRunner().withConfiguration(SLUICE);
    reactive.run(context ->
        assertThat(context).getFailure().hasMessageContaining("is for servlet applications"));
    reactive
        .withPropertyValues("sluice.enabled=false")
        .run(context -> assertThat(context).hasNotFailed());
  }

  @Test
  void switchedOffItReadsNothingAndAllowsEveryCharge() {
    runner
        .withPropertyValues("sluice.enabled=false", "sluice.limit=wrong")
        .run(context -> {
          assertThat(context).doesNotHaveBean(Engine.class).doesNotHaveBean(StageFilter.class);
          assertThat(context.getBean(RateLimits.class).charge("any", 1000, "ann").allowed())
              .isTrue();
        });
  }

  @Test
  void withNoRuleItSaysSoAndLeavesRequestsAlone(CapturedOutput output) throws Exception {
    try (var context =
        new SpringApplicationBuilder(SluiceAutoConfiguration.class)
            .contextFactory(_ -> new AnnotationConfigServletWebApplicationContext())
            .initializers((GenericWebApplicationContext web) ->
                web.setServletContext(new MockServletContext()))
            .run()) {
      var request = new MockHttpServletRequest("GET", "/");
      var chain = new MockFilterChain();
      context
          .getBean("sluiceBeforeAuth", StageFilter.class)
          .doFilter(request, new MockHttpServletResponse(), chain);
      assertThat(chain.getRequest()).isSameAs(request);
      assertThat(request.getAttributeNames().hasMoreElements()).isFalse();
    }
    assertThat(output).contains("Sluice limits nothing");
  }

  @Test
  void itNeedsNoSpringMvc() {
    runner
        .withClassLoader(new FilteredClassLoader(DispatcherServlet.class))
        .run(context ->
            assertThat(context).hasSingleBean(Stages.class).doesNotHaveBean(Controllers.class));
  }

  record Banning(RateLimits limits) implements RateLimitListener {
    @Override
    public void onDecision(Outcome outcome, Decision decision) {
      if (outcome == Outcome.REFUSED) {
        limits.ban("mail", Duration.ofDays(1), "ann");
      }
    }
  }

  @Test
  void beansAddRulesThatPropertiesOverrideAndListenWithTheLimitsInHand() {
    RateLimitCustomizer rules =
        config ->
            config.rule(
                "mail", mail -> mail.limit("9/min").key("user").lockout(Duration.ofMinutes(1)));
    runner
        .withBean(RateLimitCustomizer.class, () -> rules)
        .withBean(Banning.class)
        .withPropertyValues("sluice.rule.mail.limit=1/min")
        .run(context -> {
          RateLimits limits = context.getBean(RateLimits.class);
          assertThat(limits.charge("mail", "ann").allowed()).isTrue();
          assertThat(limits.charge("mail", "ann").allowed()).isFalse();
          assertThat(limits.look("mail", "ann").retryAfter()).isGreaterThan(Duration.ofHours(23));
        });
  }

  static class Service {
    @RateLimit("1/min")
    void send() {}
  }

  @RestController
  static class Mistyped {
    @GetMapping("/")
    @RateLimit("5/fortnight")
    void page() {}
  }

  @Test
  void anAnnotationThatIsWrongOrWouldDoNothingStopsStartUp() {
    runner
        .withBean(Service.class)
        .run(context ->
            assertThat(context)
                .getFailure()
                .rootCause()
                .hasMessageContainingAll("Service.send()", "it would limit nothing"));
    runner
        .withConfiguration(AutoConfigurations.of(WebMvcAutoConfiguration.class))
        .withBean(Mistyped.class)
        .run(context ->
            assertThat(context)
                .getFailure()
                .rootCause()
                .hasMessageContainingAll("Mistyped.page()", "5/fortnight"));
  }

  @Test
  void aSecretInAConditionIsUsedButNeverShown() {
    runner
        .withPropertyValues(
            "app.token=s3,cret*",
            "sluice.limit=0",
            "sluice.unless=header:X-Internal is ${INTERNAL:${app.token}}")
        .run(context -> {
          var sluice = context.getBean(Engine.class).management();
          assertThat(sluice.explain("GET", "/", "192.0.2.1", "X-Internal: s3,cret*"))
              .contains("its unless holds");
          assertThat(sluice.explain("GET", "/", "192.0.2.1", "X-Internal: s3"))
              .doesNotContain("its unless holds");
          assertThat(sluice.getConfiguration()).contains("X-Internal").doesNotContain("cret");
        });
  }
}
