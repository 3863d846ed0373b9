package dev.sluice.servlet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** More clients than the heap could hold, through a filter that is given nothing but a limit. */
class FloodTest {
  private static final long MB = 1 << 20;
  private static final int LIMIT = 100;

  // The default max-memory: an eighth of the heap.
  private static final long BUDGET = 32 * MB;

  // Within the limit's minute, so that nobody recovers and only eviction can make room.
  private static final long FLOOD_NANOS = SECONDS.toNanos(55);

  // Just slow enough for the limit.
  private static final long POLITE_NANOS = MILLISECONDS.toNanos(601);

  private static final String GREEDY = "2001:db8:1::1";
  private static final String POLITE = "2001:db8:2::1";

  private long now = SECONDS.toNanos(1_800_000_000);
  private long politeDue;

  @BeforeAll
  static void theHeapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory())
        .as("the heap; run with -Xmx256m, as Maven does")
        .isBetween(240 * MB, 256 * MB);
  }

  @Test
  @Tag("slow")
  void twentyMillionClientsFitTheBudgetAndChangeNobodysAnswer() throws Exception {
    flood(20_000_000, 1);
  }

  /** At this limit each hit is a slice of its own. All of them would take over 100 MB. */
  @Test
  void clientsThatFillManySlicesFitTheBudgetAndChangeNobodysAnswer() throws Exception {
    flood(100_000, LIMIT - 1);
  }

  private void flood(int clients, int requestsEach) throws Exception {
    RateLimitConfig config =
        RateLimitConfig.builder().limit(LIMIT + "/min").clock(() -> now).build();
    try (FakeContainer site = new FakeContainer(new RateLimitFilter(config))) {
      quietMinute(site);
      for (int i = 0; i < LIMIT; i++) {
        assertThat(site.get(GREEDY)).isEqualTo(200);
      }
      assertThat(site.get(GREEDY)).isEqualTo(429);
      long before = liveHeap();

      long step = FLOOD_NANOS / clients / requestsEach;
      long passed = 0;
      for (int client = 0; client < clients; client++) {
        String address = address(client);
        for (int i = 0; i < requestsEach; i++) {
          advance(site, step);
          passed += site.get(address) == 200 ? 1 : 0;
        }
      }
      long full = liveHeap();
      assertThat(passed).as("requests that passed").isEqualTo((long) clients * requestsEach);
      assertThat(site.get(GREEDY)).as("the refused client, silent since").isEqualTo(429);

      quietMinute(site);
      quietMinute(site);
      long after = liveHeap();
      System.out.printf(
          "%,d clients x %d: live heap %,d KB before, %,d KB at the end, %,d KB two minutes on%n",
          clients, requestsEach, before >> 10, full >> 10, after >> 10);
      assertThat(full - before).as("heap taken").isBetween(BUDGET * 3 / 4, BUDGET * 9 / 8);
      assertThat(after - before).as("heap not given back").isLessThan(2 * MB);
    }
  }

  /** Ten requests a second. Callers do the sweeping, so with none nothing would be given back. */
  private void quietMinute(FakeContainer site) throws Exception {
    for (int i = 0; i < 600; i++) {
      advance(site, MILLISECONDS.toNanos(100));
      assertThat(site.get("192.0.2." + i % 20)).isEqualTo(200);
    }
  }

  /** Moves the clock, and lets the well-behaved client call when its time has come. */
  private void advance(FakeContainer site, long nanos) throws Exception {
    now += nanos;
    if (now >= politeDue) {
      politeDue = now + POLITE_NANOS;
      assertThat(site.get(POLITE)).as("the well-behaved client").isEqualTo(200);
    }
  }

  private static String address(int n) {
    return (11 + (n >>> 24)) + "." + ((n >>> 16) & 255) + "." + ((n >>> 8) & 255) + "." + (n & 255);
  }

  private static long liveHeap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
