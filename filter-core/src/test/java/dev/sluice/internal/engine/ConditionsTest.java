package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Decision;
import dev.sluice.RateLimitListener;
import dev.sluice.Request;
import dev.sluice.internal.config.Configurations;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest extends EngineFixture {
  private static Call request(String headers) {
    Call call = new Call("/x");
    for (String line : headers.isEmpty() ? new String[0] : headers.split(" & ", -1)) {
      String[] halves = line.split(": ", 2);
      call.sent.merge(halves[0], halves[1], (first, second) -> first + "\n" + second);
    }
    call.query = call.sent.get("?");
    return call;
  }

  @ParameterizedTest
  @CsvSource({
    "rule.r.when = ip is 203.0.113.0/24, 429",
    "rule.r.when = ip is 192.0.2.0/24, 200",
    "rule.r.unless = ip is 192.0.2.0/24, 429",
    "rule.r.unless = ip is 203.0.113.0/24, 200",
    "rule.r.unless = header:X-Token is secret, 200",
    "rule.r.methods = POST, 200",
    "rule.r.when = role is ANONYMOUS, 200",
    "rule.r.exclude = *.css, 200",
    "rule.r.mode = dry-run, 200",
  })
  void aBlockStopsAPreflightUnlessCredentialsCouldLiftIt(String setting, int status) {
    start("rule.r.limit = 0", setting);
    Call preflight =
        new Call("/x.css")
            .with("Origin", "https://a.example")
            .with("Access-Control-Request-Method", "PUT");
    preflight.method = "OPTIONS";
    preflight.roles = Set.of("ANONYMOUS");
    assertThat(statuses(preflight)).containsExactly(status);
  }

  /** A doubt makes a when apply, and earns no unless. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          header:UA is *GPTBot*, *Bytespider*   => UA: Mozilla (GPTBot/1.0)        => yes
          header:UA is *GPTBot*, *Bytespider*   => UA: Mozilla                     => no
          header:UA is *GPTBot*                 => UA: gptbot                      => doubt
          header:UA is *GPTBot*                 => UA: Mozilla & UA: GPTBot        => doubt
          header:UA is GPTBot                   => UA: Mozilla, GPTBot             => doubt
          header: UA IS Googlebot Image         => UA: Googlebot Image             => yes
          header:UA is "a, b or c", d           => UA: a, b or c                   => yes
          header:UA is “a, b”                   => UA: a                           => no
          header:A                              => A: 1                            => yes
          header:A                              => B: 1                            => no
          header:A and header:B                 => A: 1                            => no
          header:A and header:B                 => A: 1 & B: 1                     => yes
          header:A or header:B                  => B: 1                            => yes
          cookie:beta is on                     => Cookie: beta=on; beta=off       => doubt
          query:debug is 1                      => ?: %64ebug=1                    => yes
          query:debug is 1                      => ?: debug=0&debug=1              => doubt
          host is Shop.example                  => Host: SHOP.example.:8443        => yes
          host is *.example                     => Host: [::1]:80                  => no
          method is get, post                   => ~~                              => yes
          path is /x*                           => ~~                              => yes
          ip is 203.0.113.0/24, 2001:db8::/48   => ~~                              => yes
          ip is 203.0.113.0/24                  => X-Forwarded-For: 192.0.2.1      => doubt
          ip is 192.0.2.1                       => X-Forwarded-For: 192.0.2.1      => no
          basic-user is ADMIN                   => Authorization: basic QWRtaW46eA => yes
          basic-user is a, b                    => Authorization: Basic Yzo & Authorization: Basic YTo => doubt
          query:export                          => ?: export                       => doubt
          query:export                          => ?: a=1&export=                  => doubt
          query:export                          => ?: exports&a=export             => no
          form:action is login                  => Content-Type: multipart/form-data => doubt
          host is *.${unset:example}            => Host: shop.example              => yes
          query:${unset:debug} is 1             => ?: debug=1                      => yes
          method is POST GET                    => ~~                              => yes
          header:UA is "a|b"                    => UA: a|b                         => yes
          """)
  void aConditionHoldsOrNotOrIsInDoubt(String condition, String headers, String truth) {
    start("rule.when.limit = 0", "rule.when.path = /x", "rule.when.when = " + condition);
    assertThat(request(headers).through(engine).status()).isEqualTo(truth.equals("no") ? 200 : 429);
    engine.close();
    code.set("rule.when.path", "none");
    start("rule.unless.limit = 0", "rule.unless.unless = " + condition);
    assertThat(request(headers).through(engine).status())
        .isEqualTo(truth.equals("yes") ? 200 : 429);
  }

  @Test
  void aRoleMakesTheRuleWaitForAuthentication() {
    start("limit = 0", "unless = role is staff, admin");
    Call admin = new Call("/x").through(engine, Stage.BEFORE_AUTH);
    assertThat(admin.status()).isEqualTo(200);
    admin.roles = Set.of("admin");
    assertThat(statuses(admin, new Call("/x"))).containsExactly(200, 429);
  }

  @Test
  void aVariableIsOneValueAndIsNeverShown() throws Exception {
    System.setProperty("sluice.test.token", "hunter2,* or x");
    try {
      start("limit = 0", "unless = header:X-Internal is ${sluice.test.token}");
      assertThat(
              statuses(
                  request("X-Internal: hunter2,* or x"),
                  request("X-Internal: hunter2"),
                  request("X-Internal: x")))
          .containsExactly(200, 429, 429);
      assertThat(bean().getConfiguration())
          .contains("${sluice.test.token}")
          .doesNotContain("hunter2");
      assertThatThrownBy(
              () -> Configurations.ofFile("limit = 0\nwhen = ip is ${sluice.test.token}"))
          .hasMessageContaining("only addresses")
          .hasMessageNotContaining("hunter2");
    } finally {
      System.clearProperty("sluice.test.token");
    }
  }

  @Test
  void aBlockedRangeGetsItsOwnRefusalWithNoRetryAndIsChargedNothingElse() throws Exception {
    start(
        "limit = 5/min",
        "rule.blocked.when = ip is 203.0.113.0/24",
        "rule.blocked.limit = 0",
        "rule.blocked.refusal.status = 403");
    Call blocked = call("/x");
    assertThat(blocked.refusal.body()).contains("\"title\":\"Forbidden\",\"status\":403");
    assertThat(blocked.received).doesNotContainKey("Retry-After");
    assertThat(engine.limits().look("filter", "203.0.113.7").remaining()).isEqualTo(5);
    assertThat(bean().explain("GET", "/x", "203.0.113.7", "")).contains("blocked: 0 of 0 left");
    assertThat(bean().explain("GET", "/x", "192.0.2.1", ""))
        .contains("blocked: its when does not hold");
  }

  @Test
  void aPrefixGroupsIpv4Clients() {
    start("limit = 1/min", "ipv4-prefix = 24");
    assertThat(
            statuses(
                new Call("/").from("192.0.2.1"),
                new Call("/").from("192.0.2.200"),
                new Call("/").from("192.0.3.1")))
        .containsExactly(200, 429, 200);
  }

  @Test
  void refusalLinesHaveAFixedFormAndACap() {
    start("rule.r.limit = 0", "log-refusals = true");
    call("/a\n client=192.0.2.1");
    IntStream.range(0, 149).forEach(_ -> call("/x"));
    now.set(1_000_000_000);
    call("/x");
    assertThat(logged("sluice refused"))
        .hasSize(101)
        .first()
        .isEqualTo(
            "1970-01-01T00:00:00Z sluice refused client=203.0.113.7 rule=r status=429 application=/test request=GET /a\\u000a client=192.0.2.1");
    assertThat(logged("left out 50 refusals")).hasSize(1);
  }

  @Test
  void aBanLastsItsTimeAndAResetTellsWhetherThereWasOne() throws Exception {
    start("rule.r.limit = 9/min", "rule.r.lockout = 1m", "rule.plain.limit = 9/min");
    bean().ban("r", "203.0.113.7", "2h");
    assertThat(call("/x").received).containsEntry("Retry-After", "7200");
    assertThat(bean().reset("r", "203.0.113.7")).isTrue();
    assertThat(bean().reset("r", "203.0.113.7")).isFalse();
    assertThat(call("/x").status()).isEqualTo(200);
    assertThat(logged("rule r: banned 203.0.113.7 for 2h")).hasSize(1);
    assertThat(logged("rule r: reset 203.0.113.7")).hasSize(2);
    assertThatThrownBy(() -> bean().ban("plain", "203.0.113.7", "2h"))
        .hasMessageContaining("has no lockout");
  }

  @Test
  void aListenerReachesTheRequestWhereThereIsOne() {
    List<String> heard = new ArrayList<>();
    code.listener(
        new RateLimitListener() {
          @Override
          public void onDecision(Outcome outcome, Decision decision, Request request) {
            heard.add(decision.limitText() + " " + (request == null ? "none" : request.path()));
          }
        });
    start("rule.r.limit = 9/min, 2/h");
    call("/x");
    engine.limits().charge("r", "k");
    assertThat(heard).containsExactly("2/h /x", "2/h none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          query:debug=1                  => debug is
          attribute:plan=pro             => plan is
          header:UA is GPTBot|Bytespider => no regular expression
          header:UA is .*bot.*           => no regular expression
          header:UA is ^curl             => no regular expression
          host is https://shop.example   => only the name
          host is a.example b.example    => only the name
          path is /admin/                => a path begins with /
          path is /users/{id}            => a path begins with /
          path is /search?q=*            => a path begins with /
          method is GTE                  => did you mean GET
          header:A is *${unset:a*b}      => a star
          """)
  void aConditionThatCouldNeverHoldIsAFault(String condition, String advice) {
    assertThatThrownBy(() -> Configurations.ofFile("limit = 0\nwhen = " + condition))
        .hasMessageContaining(advice);
  }

  @Test
  void aFormCannotBeReadOnceTheResponseHasEnded() {
    assertThatThrownBy(
            () -> Configurations.ofFile("limit = 1/s\nrefund = 3xx\nrefund-unless = form:a"))
        .hasMessageContaining("the form is gone");
  }

  @Test
  void getIncludesHead() {
    start("limit = 0", "when = method is GET");
    Call head = new Call("/x");
    head.method = "HEAD";
    assertThat(statuses(head, new Call("/x").posting(""))).containsExactly(429, 200);
  }

  @Test
  void eitherOfARequestsPathsEarnsAnUnless() {
    start("limit = 0", "unless = path is /");
    Call home = new Call("/index.html");
    home.otherPath = "/";
    assertThat(statuses(home, new Call("/index.html"))).containsExactly(200, 429);
  }

  @Test
  void whatAClientMustSendToBeFreedIsNeverShown() throws Exception {
    start("limit = 0", "unless = header:X-Internal is hunter2, \"x or hunter3\" or ip is private");
    assertThat(bean().getConfiguration())
        .contains("unless = header:X-Internal is *** or ip is private")
        .doesNotContain("hunter");
  }

  @Test
  void aBanOrResetLogsNoKeyThatMayBeASecret() {
    start("rule.r.limit = 9/min", "rule.r.lockout = 1m", "rule.r.key = header:X-Key | user");
    engine.limits().ban("r", Duration.ofHours(1), "hunter2");
    engine.limits().reset("r", "hunter2");
    assertThat(logged("rule r: banned #")).hasSize(1);
    assertThat(logged("hunter2")).isEmpty();
  }

  @Test
  void aBanOfMoreThanOneClientIsRefused() throws Exception {
    start("rule.r.limit = 9/min", "rule.r.lockout = 1m");
    assertThatThrownBy(() -> bean().ban("r", "203.0.113.0/24", "2h"))
        .hasMessageContaining("when = ip is");
    bean().ban("r", "2001:db8::/64", "2h");
    bean().ban("r", "203.0.113.7/32", "2h");
    assertThat(statuses(new Call("/x").from("2001:db8::5"), new Call("/x")))
        .containsExactly(429, 429);
  }

  @ParameterizedTest
  @CsvSource({"0, 429", "unlimited, 200"})
  void aRuleCanBeShutOrOpenedByItsLimitAlone(String limit, int status) {
    start("limit = " + limit, "lockout = 1m", "refund = 5xx", "slices = 10");
    assertThat(call("/x").status()).isEqualTo(status);
  }

  @Test
  void aBanHoldsForAClientWhoseOwnLimitsAreNotYetKnown() {
    start("limit = 0", "limit-from = attribute:limits", "store = memory", "lockout = 1m");
    engine.limits().ban("filter", Duration.ofHours(2), "192.0.2.1");
    assertThat(engine.limits().reset("filter", "192.0.2.1")).isTrue();
    engine.limits().ban("filter", Duration.ofHours(2), "203.0.113.7");
    assertThat(new Call("/x").having("limits", "9/min").through(engine).received)
        .containsEntry("Retry-After", "7200");
  }
}
