package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimiterTest {
  private final AtomicLong nanos = new AtomicLong();

  private RateLimiter.Builder limit(String limit) {
    return RateLimiter.builder().limit(limit).clock(nanos::get);
  }

  private List<Decision> twentyRequests(RateLimiter.Builder builder) {
    RateLimiter limiter = builder.build();
    List<Decision> decisions = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      nanos.set(i * 100_000_000L);
      decisions.add(limiter.tryAcquire("alice"));
    }
    return decisions;
  }

  private static String letters(List<Decision> decisions) {
    return decisions.stream().map(d -> d.allowed() ? "A" : "D").collect(Collectors.joining());
  }

  @Test
  void aTokenBucketPassesItsBurstAndTheTokenRefilledMeanwhile() {
    List<Decision> run = twentyRequests(limit("1/s burst 10").algorithm(Algorithm.TOKEN_BUCKET));
    assertThat(letters(run)).isEqualTo("AAAAAAAAAAADDDDDDDDD");
    assertThat(run).extracting(Decision::delay).containsOnly(Duration.ZERO);
  }

  @Test
  void aLeakyBucketLetsTheSameRequestsOutOneASecond() {
    List<Decision> run = twentyRequests(limit("1/s burst 10").algorithm(Algorithm.LEAKY_BUCKET));
    assertThat(letters(run)).isEqualTo("AAAAAAAAAAADDDDDDDDD");
    for (int i = 0; i < 20; i++) {
      assertThat(run.get(i).delay()).isEqualTo(Duration.ofMillis(i <= 10 ? 900L * i : 0));
    }
  }

  @Test
  void aSlidingWindowPassesItsCountInEachPeriod() {
    assertThat(letters(twentyRequests(limit("5/s").slices(10)))).isEqualTo("AAAAADDDDDAAAAADDDDD");
  }

  @ParameterizedTest
  @CsvSource({"1/min, 1", "1/s, 10", "3/10s, 3", "100/s, 16"})
  void aLeakyBucketHoldsWhatLeavesInTenSecondsUnlessToldOtherwise(String limit, long burst) {
    assertThat(limit(limit).algorithm(Algorithm.LEAKY_BUCKET).build().look().limit())
        .isEqualTo(burst);
  }

  @Test
  void aLookTakesNothingAndARefundOrResetGivesBack() {
    RateLimiter limiter = limit("3/min").name("Mail").build();
    Decision two = limiter.tryAcquire("a", 2);
    limiter.tryAcquire("a");
    assertThat(limiter.look("a")).hasToString("mail: 0 of 3 left, refused for 60 s");
    two.refund();
    two.refund();
    limiter.look("a").refund();
    assertThat(limiter.look("a").remaining()).isEqualTo(2);
    assertThat(limiter.look("a").resetAfter()).isEqualTo(Duration.ofMinutes(1));
    limiter.reset("a");
    assertThat(limiter.look("a").remaining()).isEqualTo(3);
  }

  @Test
  void noKeyIsAKeyOfItsOwn() {
    RateLimiter limiter = RateLimiter.builder().limit(1, Duration.ofHours(1)).build();
    assertThat(limiter.tryAcquire().allowed()).isTrue();
    assertThat(limiter.tryAcquire("").allowed()).isTrue();
    assertThat(limiter.tryAcquire().allowed()).isFalse();
    limiter.reset();
    assertThat(limiter.look().allowed()).isTrue();
  }

  @Test
  void theSystemClockFollowsTheCalendar() {
    Duration left = RateLimiter.builder().limit("1/calendar-day").build().tryAcquire().resetAfter();
    long intoDay = Instant.now().plus(left).plusSeconds(30).getEpochSecond() % 86_400;
    assertThat(intoDay).isBetween(29L, 59L);
  }

  @Test
  void aFinalCostShowsInTheUsageUntilAReset() {
    RateLimiter limiter = limit("10/min").build();
    Decision decision = limiter.tryAcquire("a", 0);
    decision.settle(25);
    assertThat(decision.degraded()).isFalse();
    assertThat(limiter.usage("a"))
        .containsExactly(new Usage("10/min", 10, 25, 0, Duration.ofMinutes(3)));
    assertThat(List.of(limiter.reset("a"), limiter.reset("a"))).containsExactly(true, false);
  }

  @Test
  void theBuilderRefusesWhatCannotBeMeant() {
    Map<String, Runnable> wrong =
        Map.of(
            "give a limit", () -> RateLimiter.builder().build(),
            "has no burst", () -> limit("1/s burst 2").algorithm(Algorithm.SLIDING_WINDOW).build(),
            "only a leaky bucket's first",
                () -> limit("1/s, 5/h burst 2").algorithm(Algorithm.LEAKY_BUCKET).build(),
            "only a sliding window has slices", () -> limit("1/s burst 2").slices(5).build(),
            "period of another limit", () -> limit("1/min, 2/60s").build(),
            "over 100 years", () -> limit("1/365d burst 101").build(),
            "from 1ms to 366d", () -> RateLimiter.builder().limit(1, Duration.ofNanos(5), 1),
            "from 64KB", () -> RateLimiter.builder().maxMemory(128),
            "a cost is from 0", () -> limit("1/s").build().tryAcquire("a", -1),
            "dev.sluice:sluice-redis-store",
                () -> limit("1/s").store("redis://localhost", "shop").build());
    wrong.forEach((message, call) ->
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message));
  }
}
