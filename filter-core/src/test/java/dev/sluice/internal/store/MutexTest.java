package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
@SuppressWarnings("ThreadPriorityCheck") // Yielding only makes the threads meet more often.
class MutexTest {
  private final Mutex mutex = new Mutex();
  private long count;

  /** Each holder gives up its processor, so that the others have to stand in line. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void hasOneHolderAtATimeAndLeavesNobodyWaiting(boolean virtual) throws InterruptedException {
    Runnable add =
        () -> {
          for (int i = 0; i < 20; i++) {
            mutex.lock();
            long before = count;
            Thread.yield();
            count = before + 1;
            mutex.unlock();
          }
        };
    Thread.Builder kind = virtual ? Thread.ofVirtual() : Thread.ofPlatform();
    List<Thread> threads = IntStream.range(0, 100).mapToObj(_ -> kind.start(add)).toList();
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(count).isEqualTo(2_000);
  }

  @Test
  void anInterruptedThreadStillPausesAndKeepsItsInterrupt() throws InterruptedException {
    AtomicBoolean kept = new AtomicBoolean();
    mutex.lock();
    Thread waiter =
        Thread.ofVirtual()
            .start(() -> {
              Thread.currentThread().interrupt();
              mutex.lock();
              kept.set(Thread.interrupted());
            });
    while (waiter.getState() != Thread.State.TIMED_WAITING) {
      assertThat(Thread.interrupted()).as("timed out").isFalse();
      Thread.yield();
    }
    assertThat(kept).isFalse();
    mutex.unlock();
    waiter.join();
    assertThat(kept).isTrue();
  }

  @Test
  void aReadingThatWasOvertakenBecomesTheLaterOne() {
    assertThat(List.of(mutex.notBefore(5), mutex.notBefore(3), mutex.notBefore(8)))
        .containsExactly(5L, 5L, 8L);
  }
}
