package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.OnStoreFailure;
import dev.sluice.RequestLimits;
import dev.sluice.Usage;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.spi.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Costs known at the end, clients' own limits, and requests in flight. */
class MeteringTest extends EngineFixture {
  private static final String CLIENT = "203.0.113.7";

  private long used() {
    return engine.limits().usage("filter", CLIENT).getFirst().used();
  }

  @Test
  void parallelRequestsMayOverdrawButNoneIsForgotten() {
    start("limit = 100/s burst 100", "cost = 10", "final-cost = attribute:tokens");
    List<Call> calls = List.of(call("/"), call("/"), call("/"));
    calls.get(0).having("tokens", 4).end(200);
    calls.get(1).having("tokens", 296).end(200);
    calls.get(2).having("tokens", "200").admission.finish(Outcome.CLIENT_LEFT);
    assertThat(used()).isEqualTo(500);
    assertThat(call("/").received)
        .containsEntry("Retry-After", "5")
        .containsEntry("X-RateLimit-Remaining", "0");
  }

  @ParameterizedTest
  @CsvSource({
    "7, 200, 7",
    "0, 200, 0",
    "2.1, 200, 3",
    "-1, 200, 10",
    "many, 200, 10",
    ", 200, 10",
    "7, 500, 0"
  })
  void theFinalCostComesFromTheResponseAlone(String reported, int status, long expected) {
    start("limit = 100/min", "cost = 10", "final-cost = response-header:X-Cost", "refund = 5xx");
    new Call("/").with("X-Cost", "1").through(engine).answering("X-Cost", reported).end(status);
    assertThat(used()).isEqualTo(expected);
  }

  @Test
  void aCostOfNothingStillStopsAKeyInDebt() {
    start("limit = 100/min", "cost = 0", "final-cost = attribute:tokens");
    call("/").having("tokens", 101).end(200);
    assertThat(call("/").status()).isEqualTo(429);
  }

  @Test
  void aClientCannotMakeItsOwnRequestFree() {
    start("limit = 100/min", "cost = header:X-Rows");
    statuses(new Call("/").with("X-Rows", "0"), new Call("/").with("X-Rows", "20"));
    assertThat(used()).isEqualTo(21);
  }

  @Test
  void aRedirectToTheErrorPageKeepsItsCharge() {
    start("limit = 9/min", "refund = 3xx", "refund-unless = response-header:Location is *error*");
    call("/").answering("Location", "/home").end(302);
    call("/").answering("Location", "/login?error").end(302);
    assertThat(used()).isEqualTo(1);
  }

  @Test
  void placesInFlightAndOtherLimitsAreTakenTogetherOrNotAtAll() {
    start("limit = 3/min, 2 at once");
    Call first = call("/");
    Call second = call("/");
    assertThat(call("/").end(200).received).containsEntry("Retry-After", "1");
    assertThat(engine.limits().usage("filter", CLIENT))
        .containsExactly(
            new Usage("3/min", 3, 2, 1, Duration.ofMinutes(1)),
            new Usage("2 at once", 2, 2, 0, Duration.ZERO));
    first.end(500);
    second.admission.finish(Outcome.CLIENT_LEFT);
    assertThat(statuses(new Call("/"), new Call("/"), new Call("/")))
        .containsExactly(200, 429, 429);
    assertThat(engine.limits().usage("filter", CLIENT).getLast().used()).isZero();
  }

  @Test
  void aPlaceOutlastsAReloadAndAnInnerAdapter(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("limits"), "limit = 1 at once");
    start("config = " + file);
    Call held = call("/").through(engine).end(200);
    Files.writeString(file, "limit = 9/min, 1 at once");
    bean().reload();
    assertThat(call("/").status()).isEqualTo(429);
    held.end(200);
    assertThat(call("/").status()).isEqualTo(200);
  }

  @Test
  void aDryRunInFlightRefusesNothing() throws Exception {
    start("limit = 1 at once", "mode = dry-run");
    assertThat(List.of(call("/").status(), call("/").status())).containsOnly(200);
    assertThat(bean().getRules().getFirst().wouldRefuse()).isEqualTo(1);
  }

  @Test
  void inventedKeysEarnOnlySoManyPlacesInFlight() {
    start("limit = 2 at once", "key = header:K", "keys-per-address = 3");
    assertThat(
            IntStream.range(0, 20)
                .filter(i -> new Call("/").with("K", "k" + i).through(engine).status() == 200))
        .hasSize(6);
  }

  @Test
  void aClientsOwnLimitsKeepItsUsageAndWrongOnesFallBackToItsPlan() {
    start(
        "limit = 5/min",
        "limit-from = attribute:limits",
        "store = memory",
        "plan = attribute:plan",
        "limit.pro = 50/min",
        "limit.banned = 0");
    assertThat(
            Stream.of("20/min", "lots", "lots", "unlimited")
                .map(text ->
                    new Call("/")
                        .having("limits", text)
                        .having("plan", "pro")
                        .through(engine)
                        .remaining()))
        .containsExactly("19", "48", "47", null);
    assertThat(new Call("/").having("plan", "banned").through(engine).status()).isEqualTo(429);
    assertThat(logged("wrong limits")).singleElement().asString().contains("lots");
    assertThat(engine.limits().withLimits("20/min").usage("filter", CLIENT).getFirst().remaining())
        .isEqualTo(17);
    assertThat(engine.limits().onPlan("pro").usage("filter", CLIENT).getFirst().remaining())
        .isEqualTo(47);
  }

  @Test
  void aResetClearsThePeriodsOfAClientsOwnLimits() {
    start("limit = 5/min", "limit-from = attribute:limits", "store = memory");
    Supplier<Call> request = () -> new Call("/").having("limits", "1/h");
    statuses(request.get());
    assertThat(engine.limits().reset("filter", CLIENT)).isTrue();
    assertThat(statuses(request.get(), request.get())).containsExactly(200, 429);
  }

  @Test
  void textsOfOwnLimitsAreParsedOnceAndOnlySoManyAreKept() {
    OwnLimits own = new OwnLimits(0, new Log(System.getLogger("dev.sluice"), "test", now::get));
    Allowance.Reader reader =
        new Allowance.Reader("r", null, 100, ZoneOffset.UTC, 0, false, OnStoreFailure.LOCAL);
    Allowance busy = own.read(reader, "7/s");
    for (int i = 1; i <= 5_000; i++) {
      assertThat(own.read(reader, i + "/min").policy().limits().getFirst().count()).isEqualTo(i);
      assertThat(own.read(reader, "7/s")).isSameAs(busy);
    }
    assertThat(own.recentOf("r").count()).isLessThanOrEqualTo(512);
  }

  @Test
  void aChargeAfterTheEndFollowsThePlanAndLeavesTheResponseAlone() {
    start(
        "rule.r.path = none",
        "rule.r.limit = 1/min",
        "rule.r.plan = attribute:plan",
        "rule.r.limit.pro = 9/min");
    Call call = new Call("/").having("plan", "pro").through(engine);
    RequestLimits limits = call.admission.limits(call);
    call.end(200).attributes.clear();
    assertThat(limits.charge("r", "k").limit()).isEqualTo(9);
    assertThat(call.received).isEmpty();
  }
}
