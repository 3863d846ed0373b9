package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.RateLimits;
import dev.sluice.Request;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest extends EngineFixture {
  @SuppressWarnings(
      "TypeParameterUnusedInFormals") // It stands for any function, and never returns.
  private static <T> T fail(Request request) {
    throw new IllegalStateException("secret " + request.path());
  }

  @Test
  void functionsThatThrowLeaveTheRequestLimitedAndAreLoggedOnceAMinute() {
    code.rule(
        "r",
        r ->
            r.limit("2/min")
                .limit("vip", "unlimited")
                .key(RulesTest::fail)
                .plan(RulesTest::fail)
                .cost(RulesTest::fail));
    code.refusalWriter((request, decision, standard) -> fail(request));
    start();
    assertThat(Stream.generate(() -> call("/x").status()).limit(4))
        .containsExactly(200, 200, 429, 429);
    assertThat(logged("IllegalStateException at"))
        .hasSize(4)
        .noneMatch(line -> line.contains("secret"));
    now.set(TimeUnit.MINUTES.toNanos(1));
    call("/x");
    assertThat(logged("could not read its key")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "3, 7",
    "3.0, 7",
    "' 007 ', 3",
    "0, 10",
    "-3, 9",
    "2.5, 7",
    "0.1, 9",
    "1.0E7, 10",
    "Infinity, 10",
    "NaN, 9",
    "lots, 9",
    "1000000000001, 10",
    "99999999999999999999, 10"
  })
  void aCostThatIsNoValidNumberIsNeverFree(String cost, String remaining) {
    start("limit = 10/min", "cost = attribute:cost");
    Call call = new Call("/x");
    call.attributes.put("cost", cost);
    assertThat(call.through(engine).remaining()).isEqualTo(remaining);
    assertThat(call.status()).isEqualTo(remaining.equals("10") && !cost.equals("0") ? 429 : 200);
  }

  @ParameterizedTest
  @CsvSource({
    "/api/export, 20",
    "/api/7/export, 9",
    "/api/7, 5",
    "/api/a.csv, 5",
    "/a.csv, 3",
    "/other, 2"
  })
  void theMostSpecificPathSetsTheCost(String path, int cost) {
    start("limit = 100/min", "cost = *.csv:3, /api/*:5, 2, /api/{id}/export:9, /api/export:20");
    assertThat(call(path).remaining()).isEqualTo(Integer.toString(100 - cost));
  }

  @Test
  void aWriterChangesTheStandardRefusal() {
    code.refusalWriter((request, decision, standard) ->
        standard.withStatus(420).withHeader("X-Rule", decision.rule()));
    start("rule.r.limit = 1/min");
    call("/x");
    Call refused = call("/x");
    assertThat(refused.status()).isEqualTo(420);
    assertThat(refused.received).containsEntry("X-Rule", "r").containsEntry("Retry-After", "60");
  }

  @Test
  void aRuleWhosePatternsOverlapChargesOnce() {
    start("limit = 9/min", "path = /a/*, /a/b.css, *.css, /{x}/*");
    assertThat(call("/a/b.css").remaining()).isEqualTo("8");
  }

  @Test
  void manyRulesAreEachChargedOnceAcrossPasses() {
    start(
        IntStream.range(0, 20)
            .mapToObj(i -> "rule.r" + i + ".limit = 2/min")
            .toArray(String[]::new));
    call("/x").through(engine).through(engine);
    assertThat(List.of(call("/x").status(), call("/x").status())).containsExactly(200, 429);
  }

  @Test
  void anObjectWithNoTextIsNoKey() {
    start("limit = 1/min", "key = attribute:account");
    Supplier<Integer> status =
        () -> {
          Call call = new Call("/x");
          call.attributes.put("account", new Object());
          return call.through(engine).status();
        };
    assertThat(Stream.generate(status).limit(2)).containsExactly(200, 429);
  }

  @Test
  void thePartsOfACombinedKeyCannotBeShiftedOrPoseAsTheAddress() {
    start("limit = 1/min", "key = header:A + header:B");
    assertThat(
            Stream.of(
                new Call("/").with("A", "x1:").with("B", "y"),
                new Call("/").with("A", "x").with("B", "1:y"),
                new Call("/").with("A", "x"),
                new Call("/").with("A", "x").with("B", "203.0.113.7")))
        .allMatch(call -> call.through(engine).status() == 200);
    engine.limits().reset("filter", "x", "1:y");
    assertThat(new Call("/").with("A", "x").with("B", "1:y").through(engine).status())
        .isEqualTo(200);
    assertThat(new Call("/").with("A", "x").through(engine).status()).isEqualTo(429);
    engine.limits().reset("filter", "x", "203.0.113.7");
    assertThat(new Call("/").with("A", "x").through(engine).status()).isEqualTo(200);
  }

  public static final class Everyone implements Function<Request, String> {
    @Override
    public String apply(Request request) {
      return request.header("X-Plan");
    }
  }

  @Test
  void aClassCanChooseThePlanAndAnUnknownOneGetsThePlainLimit() {
    start(
        "limit = 2/min",
        "plan = class:" + Everyone.class.getName(),
        "limit.pro = 5/min",
        "limit.staff = unlimited");
    assertThat(
            Stream.of("PRO", "gold", "staff")
                .map(plan -> new Call("/").with("X-Plan", plan).through(engine).remaining()))
        .containsExactly("4", "0", null);
  }

  @Test
  void exemptNeedsAnAddressThatIsSurelyTheClients() {
    start("limit = 9/min", "exempt = private", "trusted-proxies = 10.0.0.1");
    Function<String, String> remaining =
        forwarded -> {
          Call call = new Call("/").with("X-Forwarded-For", forwarded);
          call.peer = "10.0.0.1";
          return call.through(engine).remaining();
        };
    assertThat(Stream.of("10.9.9.9", "junk", "10.9.9.9, 192.0.2.1").map(remaining))
        .containsExactly(null, "8", "8");
  }

  @ParameterizedTest
  @CsvSource({"X-Forwarded-For, 8", "X-Real-IP, 8", "Forwarded, 8", "Accept,"})
  void aTrustedProxyThatNamesItsClientInAnotherHeaderIsNotExempt(String header, String remaining) {
    start(
        "limit = 9/min",
        "exempt = private",
        "trusted-proxies = 10.0.0.1",
        "client-ip-header = CF-Connecting-IP");
    Call call = new Call("/").with(header, "192.0.2.1");
    call.peer = "10.0.0.1";
    assertThat(call.through(engine).remaining()).isEqualTo(remaining);
  }

  @Test
  void withNoWaitingPlaceARequestThatMustWaitIsRefusedUncharged() throws Exception {
    start("algorithm = leaky-bucket", "limit = 1/s burst 2", "key = header:K", "max-waiting = 2");
    Stream.of("a", "b", "c").forEach(key -> new Call("/").with("K", key).through(engine));
    List<Thread> waiters =
        Stream.of("a", "b")
            .map(key -> new Thread(() -> new Call("/").with("K", key).through(engine)))
            .toList();
    waiters.forEach(Thread::start);
    while (waiters.stream().anyMatch(waiter -> waiter.getState() != Thread.State.TIMED_WAITING)) {
      Thread.onSpinWait();
    }
    Call refused = new Call("/").with("K", "c").through(engine);
    assertThat(refused.received)
        .containsEntry("Retry-After", "1")
        .containsEntry("X-RateLimit-Remaining", "1");
    assertThat(new Call("/").with("K", "d").through(engine).status())
        .as("it need not wait")
        .isEqualTo(200);
    for (Thread waiter : waiters) {
      waiter.join();
    }
    now.set(990_000_000);
    assertThat(new Call("/").with("K", "c").through(engine).status()).isEqualTo(200);
  }

  @Test
  void warnsOfAKeyThatIsNeverThere() {
    start("rule.open.limit = 9999/s", "rule.open.key = header:K");
    IntStream.range(0, 999).forEach(i -> call("/x"));
    assertThat(logged("found no")).isEmpty();
    IntStream.range(0, 1_500).forEach(i -> call("/x"));
    assertThat(logged("rule open found no header:k")).hasSize(1);
  }

  @Test
  void placeholdersMayBeSpelledLikeSettings() {
    start("rule.r.limit = 1/min", "refusal.body = {Rule} {retryAfter}");
    call("/x");
    assertThat(call("/x").refusal.body()).isEqualTo("r 60");
  }

  @Test
  void theApplicationChargesLooksAtAndResetsTheKeysThatRequestsUse() {
    start(
        "rule.api.limit = 3/min",
        "rule.api.key = header:K",
        "rule.all.limit = 9/min",
        "rule.all.key = global");
    RateLimits limits = engine.limits();
    new Call("/").with("K", "token").through(engine);
    assertThat(limits.charge("API", 2, "token").remaining()).isZero();
    assertThat(limits.look("all").remaining()).isEqualTo(8);
    assertThat(limits.charge("all", "anyone").remaining()).isEqualTo(7);
    Call anonymous = new Call("/");
    anonymous.peer = "2001:db8::1";
    anonymous.through(engine);
    assertThat(limits.look("api", "2001:db8::2").remaining()).isEqualTo(2);
    limits.reset("api", "2001:db8::/64");
    assertThat(limits.look("api", "2001:db8::2").remaining()).isEqualTo(3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limits.charge("apx", "k"))
        .withMessageContaining("[api, all]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limits.charge("api"))
        .withMessageContaining("give a key");
  }
}
