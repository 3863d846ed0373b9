package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
  private final List<Duration> slept = new ArrayList<>();

  private RateLimiter.Builder limit(String limit) {
    return RateLimiter.builder()
        .limit(limit)
        .clock(nanos::get)
        .sleeper(wait -> {
          slept.add(Duration.ofNanos(wait));
          nanos.addAndGet(wait);
        });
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
  void acquireWaitsForRoomUnlessThatOutlastsTheTimeout() throws Exception {
    RateLimiter limiter = limit("1/s burst 2").build();
    limiter.tryAcquire("a", 2);
    assertThat(limiter.acquire("a", 2, Duration.ofMillis(1999)).allowed()).isFalse();
    assertThat(limiter.acquire("a", 3, ChronoUnit.FOREVER.getDuration()).canEverPass()).isFalse();
    assertThat(slept).isEmpty();
    assertThat(limiter.acquire("a", 2, Duration.ofSeconds(2)).allowed()).isTrue();
    assertThat(nanos).hasValue(2_000_000_000L);
  }

  @Test
  void acquireTakesNoTurnThatItCannotWaitFor() throws Exception {
    RateLimiter limiter = limit("1/s burst 5").algorithm(Algorithm.LEAKY_BUCKET).build();
    limiter.tryAcquire();
    assertThat(limiter.acquire(Duration.ofMillis(999)).allowed()).isFalse();
    assertThat(limiter.look().remaining()).isEqualTo(4);
    assertThat(limiter.acquire(Duration.ofSeconds(1)).allowed()).isTrue();
    assertThat(slept).containsExactly(Duration.ofSeconds(1));
  }

  @Test
  void acquireCanBeInterrupted() {
    RateLimiter limiter = RateLimiter.builder().limit("1/h").build();
    limiter.tryAcquire();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> limiter.acquire(Duration.ofHours(2)))
        .isInstanceOf(InterruptedException.class);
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
