package dev.sluice;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Callers who wait for their allowance, on a timer that only the test moves.
class AcquireTest implements Waiters.Timer {
  private record Task(long at, Runnable run) {}

  private final PriorityQueue<Task> tasks = new PriorityQueue<>(Comparator.comparingLong(Task::at));
  private long now;

  @Override
  public long now() {
    return now;
  }

  @Override
  public void runAfter(long nanos, Runnable task) {
    tasks.add(new Task(now + nanos, task));
  }

  private RateLimiter limiter(String limit) {
    return RateLimiter.builder().limit(limit).clock(this::now).timer(this).build();
  }

  private void runAll() {
    while (!tasks.isEmpty()) {
      Task next = tasks.remove();
      now = next.at;
      next.run.run();
    }
  }

  /// What the caller is told, and at which millisecond.
  private CompletableFuture<String> ask(RateLimiter limiter, long cost, Duration timeout) {
    return limiter
        .acquireAsync("a", cost, timeout)
        .thenApply(decision -> (decision.allowed() ? "granted " : "refused ") + now / 1_000_000);
  }

  @Test
  void aCallerWaitsForRoomUnlessThatOutlastsItsTimeout() {
    RateLimiter limiter = limiter("1/s burst 2");
    limiter.tryAcquire("a", 2);
    assertThat(ask(limiter, 2, ofMillis(1_999))).isCompletedWithValue("refused 0");
    CompletableFuture<String> patient = ask(limiter, 2, ofSeconds(2));
    assertThat(limiter.acquireAsync("a", 3, ChronoUnit.FOREVER.getDuration()))
        .isCompletedWithValueMatching(decision -> !decision.canEverPass());
    runAll();
    assertThat(patient).isCompletedWithValue("granted 2000");
  }

  @Test
  void aLoopOfSmallCostsDoesNotStarveALargeOne() {
    RateLimiter limiter = limiter("10/s burst 10");
    CompletableFuture<String> loop = loop(limiter, 30);
    CompletableFuture<String> large = ask(limiter, 5, ofSeconds(5));
    runAll();
    assertThat(large).isCompletedWithValue("granted 600");
    assertThat(loop).isCompletedWithValue("granted 2500");
  }

  private CompletableFuture<String> loop(RateLimiter limiter, int times) {
    CompletableFuture<String> one = ask(limiter, 1, ofSeconds(5));
    return times == 1 ? one : one.thenCompose(_ -> loop(limiter, times - 1));
  }

  @ParameterizedTest
  @CsvSource({
    "5/s, 3, 20",
    "5/s burst 5, 3, 20",
    "5/s burst 5 delay 1, 3, 16",
    "5/calendar-minute, 180, 20",
    "'5/s, 12/min', 3, 12"
  })
  void thoseWhoCannotBeServedInTimeAreRefusedAtOnce(String limit, long seconds, int served) {
    RateLimiter limiter = limiter(limit);
    List<CompletableFuture<String>> callers =
        Stream.generate(() -> ask(limiter, 1, ofSeconds(seconds))).limit(200).toList();
    runAll();
    List<String> told = callers.stream().map(CompletableFuture::resultNow).toList();
    assertThat(told.subList(served, 200)).containsOnly("refused 0");
    assertThat(
            told.subList(0, served).stream()
                .map(text -> Long.valueOf(text.replace("granted ", "")))
                .toList())
        .isSorted()
        .allMatch(millis -> millis <= seconds * 1_000);
  }

  @Test
  void nobodyWaitsPastTheTimeoutWhenOthersTakeTheAllowance() {
    RateLimiter limiter = limiter("1/s burst 1");
    Decision overdrawn = limiter.tryAcquire("a");
    CompletableFuture<String> patient = ask(limiter, 1, ofHours(1));
    CompletableFuture<String> hasty = ask(limiter, 1, ofSeconds(2));
    overdrawn.settle(10);
    runAll();
    assertThat(hasty).isCompletedWithValue("refused 1000");
    assertThat(patient).isCompletedWithValue("granted 10000");
  }

  @Test
  void aCallerWhoGivesUpTakesNothingAndHoldsNobodyUp() {
    RateLimiter limiter = limiter("1/s burst 10");
    limiter.tryAcquire("a", 9);
    CompletableFuture<Decision> large = limiter.acquireAsync("a", 10, ofHours(1));
    CompletableFuture<String> small = ask(limiter, 1, ofHours(1));
    assertThat(small).isNotDone();
    large.cancel(false);
    assertThat(small).isCompletedWithValue("granted 0");
    runAll();
    assertThat(limiter.look("a").remaining()).isEqualTo(9);
  }

  @Test
  void noTurnIsTakenThatTheCallerCannotWaitFor() {
    RateLimiter limiter = limiter("1/s burst 5 delay 1");
    limiter.tryAcquire("a");
    assertThat(ask(limiter, 1, ofMillis(999))).isCompletedWithValue("refused 0");
    assertThat(limiter.look("a").remaining()).isEqualTo(4);
    CompletableFuture<String> patient = ask(limiter, 1, ofSeconds(1));
    runAll();
    assertThat(patient).isCompletedWithValue("granted 1000");
  }

  @Test
  void aThreadThatIsAlreadyInterruptedTakesNothing() {
    RateLimiter limiter = limiter("1/h");
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> limiter.acquire(ofHours(2))).isInstanceOf(InterruptedException.class);
    assertThat(limiter.look().remaining()).isEqualTo(1);
  }

  @Test
  void anInterruptEndsAWaitAndFreesItsPlace() throws Exception {
    RateLimiter limiter = RateLimiter.builder().limit("1/h").build();
    limiter.tryAcquire();
    FutureTask<Decision> wait = new FutureTask<>(() -> limiter.acquire(ofHours(2)));
    Thread caller = Thread.ofPlatform().start(wait);
    while (caller.isAlive() && caller.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    caller.interrupt();
    assertThatThrownBy(wait::get).hasCauseInstanceOf(InterruptedException.class);
    limiter.reset();
    assertThat(limiter.acquire(Duration.ZERO).allowed()).isTrue();
  }

  @Test
  void realThreadsAreAllServed() throws Exception {
    RateLimiter limiter = RateLimiter.builder().limit("5000/s burst 10, 1000/h").build();
    List<Future<Decision>> callers;
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      callers = threads.invokeAll(Collections.nCopies(1_100, () -> limiter.acquire(ofSeconds(30))));
    }
    assertThat(callers).filteredOn(caller -> caller.resultNow().allowed()).hasSize(1_000);
  }
}
