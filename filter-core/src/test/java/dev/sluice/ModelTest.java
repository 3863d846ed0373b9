package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Holds the algorithms to plain models: exact fractions, and an exact log. */
class ModelTest {
  private static final long MS = 1_000_000;

  /** A number from 1 to {@code most}, whose number of digits is what is evenly spread. */
  private static long anyUpTo(Random random, long most) {
    return Math.max(1, Math.min(most, (long) Math.pow(most + 1.0, random.nextDouble() * 1.05)));
  }

  private static BigInteger big(long value) {
    return BigInteger.valueOf(value);
  }

  private static long ceilDiv(BigInteger a, long b) {
    return a.add(big(b - 1)).divide(big(b)).longValueExact();
  }

  @Property(tries = 400, seed = "1")
  void bucketsAgreeWithExactFractions(@ForAll long seed, @ForAll boolean leaky) {
    Random random = new Random(seed);
    long count = anyUpTo(random, 1_000_000_000_000L);
    long period = MS - 1 + anyUpTo(random, Duration.ofDays(365).toNanos());
    long burst =
        anyUpTo(random, Math.min(1_000_000_000_000L, (long) Math.min(1e18, 3e18 / period * count)));
    AtomicLong now = new AtomicLong(1_800_000_000_000_000_000L);
    RateLimiter limiter =
        RateLimiter.builder()
            .algorithm(leaky ? Algorithm.LEAKY_BUCKET : Algorithm.TOKEN_BUCKET)
            .limit(count, Duration.ofNanos(period), burst)
            .clock(now::get)
            .maxMemory(1 << 16)
            .build();

    // The level, in units of 1/period.
    BigInteger level = BigInteger.ZERO;
    BigInteger full = big(burst).multiply(big(period));
    long step = 0;
    for (int i = 0; i < 100; i++) {
      now.addAndGet(step);
      level = level.subtract(big(step).multiply(big(count))).max(BigInteger.ZERO);
      long cost = anyUpTo(random, burst);
      BigInteger after = level.add(big(cost).multiply(big(period)));
      boolean fits = after.compareTo(full) <= 0;

      Decision decision = limiter.tryAcquire("k", cost);
      assertThat(decision.allowed()).isEqualTo(fits);
      assertThat(decision.delay().toNanos()).isEqualTo(leaky && fits ? ceilDiv(level, count) : 0);
      assertThat(decision.retryAfter().toNanos())
          .isEqualTo(fits ? 0 : ceilDiv(after.subtract(full), count));
      level = fits ? after : level;
      assertThat(decision.remaining())
          .isEqualTo(full.subtract(level).divide(big(period)).longValueExact());
      assertThat(decision.resetAfter().toNanos()).isEqualTo(ceilDiv(level, count));
      if (!leaky && fits && random.nextInt(8) == 0) {
        decision.refund();
        level = level.subtract(big(cost).multiply(big(period)));
      }
      step =
          anyUpTo(random, Math.min(10_000_000_000_000_000L, decision.resetAfter().toNanos() + 2))
              - 1;
    }
  }

  private record Hit(long time, long cost, Decision decision) {}

  private static long hitsAfter(List<Hit> log, long time) {
    return log.stream().filter(hit -> hit.time > time).mapToLong(Hit::cost).sum();
  }

  @Property(tries = 400, seed = "2")
  void aWindowNeverPassesTooManyAndRefusesAtMostOneSliceTooLong(@ForAll long seed) {
    Random random = new Random(seed);
    long count = anyUpTo(random, 300);
    int slices = (int) anyUpTo(random, 100);
    long period = MS * anyUpTo(random, 100_000_000);
    long slack = count <= slices ? 0 : period / slices;
    AtomicLong now = new AtomicLong(anyUpTo(random, 1L << 61));
    RateLimiter limiter =
        RateLimiter.builder()
            .limit(count, Duration.ofNanos(period))
            .slices(slices)
            .clock(now::get)
            .maxMemory(1 << 16)
            .build();

    List<Hit> log = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      long t = now.addAndGet(random.nextInt(4) == 0 ? 0 : random.nextLong(1 + 3 * period / count));
      long cost = anyUpTo(random, Math.min(count, 5));
      Decision decision = limiter.tryAcquire("k", cost);
      if (decision.allowed()) {
        log.add(new Hit(t, cost, decision));
      } else {
        assertThat(hitsAfter(log, t - period - slack) + cost).isGreaterThan(count);
      }
      assertThat(count - decision.remaining())
          .isBetween(
              hitsAfter(log, t - period), Math.min(count, hitsAfter(log, t - period - slack)));
      int refunded = log.size() - 1 - random.nextInt(40);
      if (random.nextInt(4) == 0 && refunded >= 0 && log.get(refunded).time > t - period) {
        log.remove(refunded).decision.refund();
      }
    }
  }

  @Property(tries = 600, seed = "3")
  void waitingRetryAfterPassesAndOneNanosecondLessDoesNot(
      @ForAll long seed, @ForAll Algorithm algorithm) {
    Random random = new Random(seed);
    long count = anyUpTo(random, 200);
    String limits =
        count
            + "/"
            + anyUpTo(random, 100_000)
            + "ms, "
            + 3 * count
            + "/"
            + (random.nextBoolean() ? "calendar-minute" : "7min");
    AtomicLong now = new AtomicLong(anyUpTo(random, 1L << 61));
    RateLimiter limiter =
        RateLimiter.builder()
            .algorithm(algorithm)
            .limit(limits)
            .clock(now::get)
            .maxMemory(1 << 16)
            .build();

    for (int refusals = 0; refusals < 10; ) {
      long cost = anyUpTo(random, count);
      Decision decision = limiter.tryAcquire("k", cost);
      if (!decision.allowed() && decision.canEverPass()) {
        refusals++;
        now.addAndGet(decision.retryAfter().toNanos() - 1);
        assertThat(limiter.tryAcquire("k", cost).retryAfter()).isEqualTo(Duration.ofNanos(1));
        now.incrementAndGet();
        assertThat(limiter.tryAcquire("k", cost).allowed()).isTrue();
      }
      now.addAndGet(anyUpTo(random, Math.max(1, decision.resetAfter().toNanos() / count / 4)) - 1);
    }
  }
}
